<?xml version="1.0"?>
<!-- A small arm with a gripper. The right finger is the left one's mesh, mirrored. -->
<robot name="arm">
  <link name="base">
    <collision>
      <origin xyz="0 0 0.06"/>
      <geometry><cylinder radius="0.09" length="0.12"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <collision>
      <origin xyz="0 0 0.08"/>
      <geometry><sphere radius="0.075"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <collision>
      <origin xyz="0 0 0.2"/>
      <geometry><box size="0.06 0.08 0.4"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><cylinder radius="0.03" length="0.3"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.31"/>
      <geometry><box size="0.04 0.16 0.02"/></geometry>
    </collision>
  </link>
  <link name="left_finger">
    <collision>
      <geometry><mesh filename="finger.obj" scale="0.001 0.001 0.001"/></geometry>
    </collision>
  </link>
  <link name="right_finger">
    <collision>
      <geometry><mesh filename="finger.obj" scale="0.001 -0.001 0.001"/></geometry>
    </collision>
  </link>

  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/>
    <origin xyz="0 0 0.12"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/>
    <origin xyz="0 0 0.08"/><axis xyz="0 1 0"/>
    <limit lower="-1.5" upper="1.5" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/>
    <origin xyz="0 0 0.4"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="2.6" effort="30" velocity="2"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="forearm"/><child link="left_finger"/>
    <origin xyz="0 0.012 0.32"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.05" effort="10" velocity="0.2"/>
  </joint>
  <joint name="grip_mirror" type="prismatic">
    <parent link="forearm"/><child link="right_finger"/>
    <origin xyz="0 -0.012 0.32"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.05" effort="10" velocity="0.2"/>
    <mimic joint="grip" multiplier="1" offset="0"/>
  </joint>
</robot>
