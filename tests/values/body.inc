        total = -n**2 ! mark: included
