from lessons_lib.classroom.cli import main

main()
