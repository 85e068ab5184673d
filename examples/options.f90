! The command line: rankdbg-example [crash|nan|hang|overrun] [STEPS]
module options
   implicit none

   character(len=8) :: bug = 'none'
   integer :: steps = 20
   integer, parameter :: bug_step = 3

contains

   logical function read_options() result(valid)
      character(len=32) :: word
      integer :: i, status

      valid = .true.
      do i = 1, command_argument_count()
         call get_command_argument(i, word)
         select case (word)
         case ('crash', 'nan', 'hang', 'overrun')
            bug = word(1:len(bug))
         case default
            read (word, '(i32)', iostat=status) steps
            if (status /= 0 .or. steps < 1) valid = .false.
         end select
      end do
   end function read_options

   ! Each bug strikes the last rank, after a few good steps.
   logical function strikes(name, step, rank, size)
      character(len=*), intent(in) :: name
      integer, intent(in) :: step, rank, size

      strikes = bug == name .and. step == bug_step .and. rank == size - 1
   end function strikes

end module options
