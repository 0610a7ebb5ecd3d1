! A flow solver's time loop: particles in a sheared channel, which is periodic along x and z. The
! grid's mask says where the fluid drags them, and the close pairs push them apart.
!
!   gfortran $(pkg-config --variable=fortran_module abut) moving_bodies.f90 $(pkg-config --libs abut)

program moving_bodies
  use abut
  implicit none

  integer, parameter :: dp = c_double, n = 6, cells(3) = [48, 24, 24], steps = 400
  integer(c_int32_t), parameter :: threads = 1  ! as with one MPI rank on each core
  real(dp), parameter :: box(3) = [8, 4, 4], h = box(1) / cells(1), dt = 0.02_dp
  real(dp), parameter :: shear = 1, drag = 2, film = 0.15_dp, stiffness = 200

  type(abut_scene) :: scene
  type(abut_grid) :: grid
  ! abut counts bodies from 0. The particles are 0 to n - 1, and the walls come after them.
  type(abut_pose) :: pose(0:n - 1)
  real(dp), dimension(3, 0:n - 1) :: velocity = 0, spin = 0, force, torque
  real(dp) :: mass(0:n - 1), inertia(0:n - 1), least_gap = film
  integer(c_int8_t) :: mask(cells(1), cells(2), cells(3))
  integer(c_int32_t) :: owner(cells(1), cells(2), cells(3))
  integer :: step, contacts = 0, contacts_across = 0

  call make_scene()
  grid = abut_grid(origin=h / 2, spacing=h, shape=cells, order=ABUT_FORTRAN_ORDER)

  do step = 1, steps
    force = 0
    torque = 0
    call abut_check(abut_scene_inside_grid(scene, grid, threads, mask, owner))
    call add_drag()
    call add_contact_forces()
    call advance()
  end do

  print '(a, i0)', 'contacts: ', contacts
  print '(a, i0)', 'contacts with an image: ', contacts_across
  print '(a, f6.4)', 'least gap: ', least_gap
  print '(a, f6.4)', 'volume in the mask / true volume: ', count(mask /= 0) * h**3 / sum(mass)
  call abut_scene_free(scene)

contains

  subroutine make_scene()
    real(dp), parameter :: corners(3, 6) = 0.8_dp * reshape( &
      [1, 0, 0, 0, 1, 0, 0, 0, 1, -1, 0, 0, 0, -1, 0, 0, 0, -1], [3, 6])
    integer(c_int32_t), parameter :: facets(3, 8) = reshape( &
      [0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5], [3, 8])
    type(abut_mesh) :: mesh
    type(abut_shape) :: ball
    type(abut_body) :: kinds(0:1)
    type(abut_mass_properties) :: properties
    character(16) :: name
    integer :: i

    call abut_check(abut_shape_sphere(0.6_dp, ball))
    call abut_check(abut_body_from_shape(ball, kinds(0)))
    call abut_check(abut_mesh_create(corners, 6_c_size_t, facets, 8_c_size_t, threads, mesh))
    call abut_check(abut_body_from_mesh(mesh, kinds(1)))

    call abut_check(abut_scene_create(scene))
    call abut_check(abut_scene_set_period(scene, [box(1), 0.0_dp, box(3)]))
    do i = 0, n - 1
      write (name, '(a, i0)') 'particle ', i
      pose(i)%position = [1.3_dp * i, 1.5_dp + mod(i, 2), 0.2_dp * i]
      call abut_check(abut_scene_add(scene, name, kinds(mod(i, 2)), pose(i)))
      ! The density is 1, and both kinds have the same inertia about every axis.
      call abut_check(abut_body_mass_properties(kinds(mod(i, 2)), result=properties))
      mass(i) = properties%volume
      inertia(i) = properties%inertia(1, 1)
    end do
    call add_wall('floor', 0.0_dp, 1.0_dp)
    call add_wall('lid', box(2), -1.0_dp)
    call abut_check(abut_scene_exclude_groups(scene, 'walls', 'walls'))

    ! The scene keeps what it needs.
    call abut_shape_free(ball)
    call abut_mesh_free(mesh)
    call abut_body_free(kinds(0))
    call abut_body_free(kinds(1))
  end subroutine

  subroutine add_wall(name, height, facing)
    character(*), intent(in) :: name
    real(dp), intent(in) :: height, facing
    type(abut_shape) :: half_space
    type(abut_body) :: wall

    call abut_check(abut_shape_half_space([0.0_dp, facing, 0.0_dp], half_space))
    call abut_check(abut_body_from_shape(half_space, wall))
    call abut_check(abut_scene_add(scene, name, wall, abut_pose([0.0_dp, height, 0.0_dp]), 'walls'))
    call abut_shape_free(half_space)
    call abut_body_free(wall)
  end subroutine

  ! A solver would take the fluid's velocity from its own field.
  subroutine add_drag()
    real(dp) :: node(3), arm(3), slip(3)
    integer :: i, j, k, id

    do k = 1, cells(3)
      do j = 1, cells(2)
        do i = 1, cells(1)
          id = owner(i, j, k)
          if (id == ABUT_NO_BODY) cycle
          node = h * ([i, j, k] - 0.5_dp)
          arm = node - pose(id)%position
          arm = arm - box * anint(arm / box)
          slip = [shear * (node(2) - box(2) / 2), 0.0_dp, 0.0_dp] &
                 - velocity(:, id) - cross(spin(:, id), arm)
          call push(id, drag * h**3 * slip, arm)
        end do
      end do
    end do
  end subroutine

  subroutine add_contact_forces()
    type(c_ptr) :: address
    type(abut_image_pair), pointer :: pairs(:)
    integer(c_size_t) :: pair_count, i
    real(dp) :: repulsion(3)

    call abut_check(abut_scene_image_pairs_within(scene, film, threads, address, pair_count))
    call c_f_pointer(address, pairs, [pair_count])
    do i = 1, pair_count
      associate (a => int(pairs(i)%a), b => int(pairs(i)%b), gap => pairs(i)%answer%proximity)
        repulsion = stiffness * (film - gap%distance) * gap%normal
        call push(a, repulsion, gap%point_a - pose(a)%position)
        if (b < n) call push(b, -repulsion, gap%point_b - pairs(i)%shift - pose(b)%position)
        least_gap = min(least_gap, gap%distance)
      end associate
      contacts = contacts + 1
      if (norm2(pairs(i)%shift) > 0) contacts_across = contacts_across + 1
    end do
    call abut_free(address)
  end subroutine

  subroutine push(id, load, arm)
    integer, intent(in) :: id
    real(dp), intent(in) :: load(3), arm(3)

    force(:, id) = force(:, id) + load
    torque(:, id) = torque(:, id) + cross(arm, load)
  end subroutine

  ! Positions need no wrapping into the box, and quaternions need not be unit.
  subroutine advance()
    integer :: i

    do i = 0, n - 1
      velocity(:, i) = velocity(:, i) + dt * force(:, i) / mass(i)
      spin(:, i) = spin(:, i) + dt * torque(:, i) / inertia(i)
      pose(i)%position = pose(i)%position + dt * velocity(:, i)
      associate (q => pose(i)%quat_wxyz, w => spin(:, i))
        q = q + dt / 2 * [-dot_product(w, q(2:4)), q(1) * w + cross(w, q(2:4))]
      end associate
      call abut_check(abut_scene_move(scene, int(i, c_size_t), pose(i)))
    end do
  end subroutine

  pure function cross(a, b)
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: cross(3)

    cross = cshift(a, 1) * cshift(b, 2) - cshift(a, 2) * cshift(b, 1)
  end function
end program
