# An ordinary Meson project. The launcher needs no change to it:
#
#     CC="hlo-pp cc gcc" meson setup build && meson compile -C build

project('transpose', 'c', default_options: ['buildtype=release'])

add_project_arguments(meson.get_compiler('c').get_supported_arguments('-Wno-unknown-pragmas'), language: 'c')

executable('transpose', '../transpose.c')
