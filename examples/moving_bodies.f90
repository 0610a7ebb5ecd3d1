! The distance between two moving bodies at each time step, as a flow solver asks for it: a wedge
! falls on a flap that swings up. The meshes are built once, and only their poses change.
!
!   gfortran moving_bodies.f90 $(pkg-config --libs abut)

! The part of abut.h that the program uses.
module abut
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: abut_pose
    real(c_double) :: position(3) = 0
    real(c_double) :: quat_wxyz(4) = [1, 0, 0, 0]
  end type

  type, bind(c) :: abut_closest_facets
    real(c_double) :: distance, point_a(3), point_b(3)
    integer(c_size_t) :: facet_a, facet_b
    integer(c_int32_t) :: intersecting
  end type

  interface
    integer(c_int32_t) function abut_mesh_create(vertices, vertex_count, facets, facet_count, &
                                                 threads, mesh) bind(c)
      import
      real(c_double), intent(in) :: vertices(3, *)
      integer(c_int32_t), intent(in) :: facets(3, *)
      integer(c_size_t), value :: vertex_count, facet_count
      integer(c_int32_t), value :: threads
      type(c_ptr), intent(out) :: mesh
    end function

    subroutine abut_mesh_free(mesh) bind(c)
      import
      type(c_ptr), value :: mesh
    end subroutine

    integer(c_int32_t) function abut_pose_from_axis_angle(position, axis, radians, pose) bind(c)
      import
      real(c_double), intent(in) :: position(3), axis(3)
      real(c_double), value :: radians
      type(abut_pose), intent(inout) :: pose
    end function

    integer(c_int32_t) function abut_mesh_distance(a, pose_a, b, pose_b, closest) bind(c)
      import
      type(c_ptr), value :: a, b
      type(abut_pose), intent(in) :: pose_a, pose_b
      type(abut_closest_facets), intent(inout) :: closest
    end function

    type(c_ptr) function abut_last_error() bind(c)
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! Stops with abut's message if a call failed.
  subroutine check(status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int32_t), intent(in) :: status
    character(kind=c_char), pointer :: message(:)

    if (status == 0) return
    call c_f_pointer(abut_last_error(), message, [strlen(abut_last_error())])
    write (error_unit, '(*(a))') 'abut: ', message
    error stop
  end subroutine

  ! Fortran counts vertices from 1, and abut from 0.
  type(c_ptr) function new_mesh(vertices, facets) result(mesh)
    real(c_double), intent(in) :: vertices(:, :)
    integer(c_int32_t), intent(in) :: facets(:, :)

    call check(abut_mesh_create(vertices, size(vertices, 2, c_size_t), &
                                facets - 1, size(facets, 2, c_size_t), 0, mesh))
  end function
end module

program moving_bodies
  use abut
  implicit none

  real(c_double), parameter :: hinge(3) = 0, hinge_axis(3) = [0, 0, 1]
  real(c_double), parameter :: time_step = 0.25_c_double, swing_rate = 0.5_c_double
  type(c_ptr) :: flap, wedge
  type(abut_pose) :: flap_pose, wedge_pose
  type(abut_closest_facets) :: closest
  real(c_double) :: time
  integer :: step

  flap = new_mesh(reshape([real(c_double) :: 0, 0, -1, 4, 0, -1, 4, 0, 1, 0, 0, 1], [3, 4]), &
                  reshape([1, 3, 2, 1, 4, 3], [3, 2]))
  wedge = new_mesh(reshape([real(c_double) :: 0, 0, 0, 1, 2, 0, -1, 2, 1, -1, 2, -1], [3, 4]), &
                   reshape([1, 2, 3, 1, 3, 4, 1, 4, 2, 2, 4, 3], [3, 4]))

  do step = 0, 100
    time = step * time_step
    call check(abut_pose_from_axis_angle(hinge, hinge_axis, swing_rate * time, flap_pose))
    wedge_pose%position = [real(c_double) :: 2, 2 - time, 0]
    call check(abut_mesh_distance(flap, flap_pose, wedge, wedge_pose, closest))
    if (closest%intersecting /= 0) exit
    print '(a, f4.2, a, f8.6)', 't = ', time, ': distance ', closest%distance
  end do
  print '(a, f4.2, a)', 't = ', time, ': contact'

  call abut_mesh_free(flap)
  call abut_mesh_free(wedge)
end program
