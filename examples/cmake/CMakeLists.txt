# Uses hlo-pp if it is installed, and builds as plain C if not:
#
#     cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build

cmake_minimum_required(VERSION 3.13)
project(transpose C)

find_program(HLO_PP hlo-pp)
if(HLO_PP)
  list(INSERT CMAKE_C_COMPILER_LAUNCHER 0 "${HLO_PP}" cc)
else()
  add_compile_options(-Wno-unknown-pragmas)
endif()

add_executable(transpose ../transpose.c)
