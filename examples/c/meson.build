# A project of its own, which uses an installed tilewright or else builds the one in subprojects/tilewright.
project('matmul', 'c', meson_version: '>=1.0', default_options: ['buildtype=release'])

libm = meson.get_compiler('c').find_library('m')

tilewright = dependency('tilewright', version: '>=0.1', allow_fallback: true)
executable('matmul', 'matmul.c', dependencies: [tilewright, libm])

tilewright_static = dependency('tilewright', static: true, allow_fallback: true)
executable('matmul_static', 'matmul.c', dependencies: [tilewright_static, libm])
