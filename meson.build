# Builds and installs what CMakeLists.txt does. Both find the sources by their folders, so neither lists them.
project('tilewright', 'c', 'cpp',
    version: '.'.join(
        run_command('sed', '-n', 's/^#define TW_VERSION_[A-Z]* //p', files('include/tilewright/base.h'), check: true)
            .stdout().split()),
    license: 'MIT',
    meson_version: '>=1.0',
    default_options: ['buildtype=release', 'b_ndebug=if-release', 'c_std=c99', 'cpp_std=c++20', 'warning_level=2'])

add_project_arguments('-Wshadow', language: ['c', 'cpp'])
cpp = meson.get_compiler('cpp')
fs = import('fs')
root = meson.project_source_root()
major = meson.project_version().split('.')[0]

# Meson has no globs. This runs find(1) at the root; after adding a file, run `meson setup --reconfigure`.
find = ['sh', '-c', 'cd "$0" && find "$@" | LC_ALL=C sort', root]

public_headers = include_directories('include')
private_headers = include_directories('src')
internal = {'include_directories': [public_headers, private_headers], 'gnu_symbol_visibility': 'inlineshidden'}
runtimes = [dependency('openmp', language: 'cpp'), dependency('dl')]

library_sources = run_command(find, 'src', '-name', '*.cpp', '!', '-path', 'src/cli/*', '!', '-path', 'src/gpu/*',
    check: true).stdout().split()
exports_map = 'src/api/exports.map'
# cmake/library.cmake gives the reasons for -ffp-contract=off and nodelete.
libraries = both_libraries('tilewright', library_sources,
    dependencies: runtimes,
    cpp_args: '-ffp-contract=off',
    link_args: ['-Wl,--version-script=' + root / exports_map, '-Wl,-z,nodelete'],
    link_depends: exports_map,
    version: meson.project_version(),
    soversion: major,
    install: true,
    kwargs: internal)

tilewright_dep = declare_dependency(link_with: libraries.get_shared_lib(), include_directories: public_headers)
tilewright_static_dep = declare_dependency(link_with: libraries.get_static_lib(), include_directories: public_headers)
meson.override_dependency('tilewright', tilewright_dep, static: false)
meson.override_dependency('tilewright', tilewright_static_dep, static: true)

# Installed files find each other by relative paths, so a prefix may be moved.
prefix = get_option('prefix')
libdir = get_option('libdir')
relative = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']
libdir_to_includedir = run_command(relative, prefix / libdir, prefix / get_option('includedir'), check: true)
bindir_to_libdir = run_command(relative, prefix / get_option('bindir'), prefix / libdir, check: true)

install_subdir('include/tilewright', install_dir: get_option('includedir'))
install_data('LICENSE', rename: 'copyright', install_dir: get_option('datadir') / 'doc/tilewright')
foreach template, folder : {
    'pkgconfig/tilewright.pc.in': 'pkgconfig',
    'cmake/tilewright-config.cmake.in': 'cmake/tilewright',
    'cmake/tilewright-config-version.cmake.in': 'cmake/tilewright',
}
    configure_file(input: template, output: '@BASENAME@', install_dir: libdir / folder, configuration: {
        'PROJECT_VERSION': meson.project_version(),
        'PROJECT_VERSION_MAJOR': major,
        'libdir_to_includedir': libdir_to_includedir.stdout().strip(),
    })
endforeach

cli = get_option('cli').enabled() or (get_option('cli').auto() and not meson.is_subproject())
if cli
    cli_support = static_library('tilewright_cli_support',
        run_command(find, 'src/cli/support', '-name', '*.cpp', check: true).stdout().split(),
        include_directories: private_headers,
        dependencies: [tilewright_dep, runtimes])
    command = executable('tilewright',
        run_command(find, 'src/cli', '-maxdepth', '1', '-name', '*.cpp', check: true).stdout().split(),
        include_directories: private_headers,
        dependencies: [
            tilewright_dep,
            dependency('CLI11', version: '>=2.1'),
            dependency('nlohmann_json', version: '>=3.9'),
        ],
        link_with: cli_support,
        cpp_pch: 'src/cli/precompiled.hpp',
        override_options: ['optimization=g'],
        install_rpath: '$ORIGIN' / bindir_to_libdir.stdout().strip(),
        install: true)
    meson.override_find_program('tilewright', command)
endif

# Each vendor gives its compiled kernels, its runtime and its definitions. Meson's own CUDA language is not used: it
# links the shared runtime, which users do not have, and does not notice when a header changes.
vendors = {}
device_objects = {'output': '@PLAINNAME@.o', 'depfile': '@PLAINNAME@.d'}
device_arguments = [
    '-I' + root / 'include', '-I' + root / 'src', '@EXTRA_ARGS@',
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
kernel_sources = run_command(find, 'src/gpu', '-maxdepth', '1', '-name', '*.cu', check: true).stdout().split()

nvcc = find_program('nvcc', required: get_option('cuda'))
if nvcc.found()
    toolkit = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
    compile_cuda = generator(nvcc, kwargs: device_objects,
        arguments: ['-std=c++20', '-O3', '-DNDEBUG', '-Xcompiler=-fPIC,-fvisibility=hidden', device_arguments])
    gencode = []
    foreach architecture : get_option('architectures_cuda')
        number = architecture.split('-')[0]
        gencode += architecture.endswith('-virtual') ? [] : f'-gencode=arch=compute_@number@,code=sm_@number@'
        gencode += architecture.endswith('-real') ? [] : f'-gencode=arch=compute_@number@,code=compute_@number@'
    endforeach
    defines = []
    warpgroups = []
    if ' '.join(gencode).contains('90a')
        defines += '-DTW_BUILDS_WARPGROUPS'
        warpgroups += compile_cuda.process(
            run_command(find, 'src/gpu/cuda', '-name', '*.cu', check: true).stdout().split(),
            extra_args: '-gencode=arch=compute_90a,code=sm_90a')
    endif
    vendors += {'cuda': {
        'kernels': [compile_cuda.process(kernel_sources, extra_args: gencode + defines), warpgroups],
        'runtime': declare_dependency(
            include_directories: include_directories(toolkit / 'include', is_system: true),
            dependencies: [cpp.find_library('cudart_static', dirs: toolkit / 'lib64'), cpp.find_library('rt')]),
        'defines': defines,
    }}
endif

rocm = get_option('rocm')
hip_compilers = [rocm / 'bin/amdclang++', 'amdclang++'] + (get_option('hip').enabled() ? ['clang++-22'] : [])
hip_compiler = find_program(hip_compilers, required: get_option('hip'))
if hip_compiler.found()
    architectures = get_option('architectures_hip')
    compile_hip = generator(hip_compiler, kwargs: device_objects, arguments: [
        '@' + root / 'src/gpu/hip/clang.rsp', '--offload-arch=' + ','.join(architectures), device_arguments])
    vendors += {'hip': {
        'kernels': compile_hip.process(kernel_sources),
        'runtime': declare_dependency(
            compile_args: ['-D__HIP_PLATFORM_AMD__', '-isystem' + rocm / 'include'],
            dependencies: cpp.find_library('amdhip64', dirs: rocm / 'lib')),
        'defines': '-DTW_HIP_TARGETS="@0@"'.format(' '.join(architectures)),
        'rpath': rocm / 'lib',
    }}
endif

# A module is the sources of src/gpu and of its vendor's folder, and what they use of the static library.
gpu_modules = {}
module_exports = 'src/gpu/exports.map'
foreach name, vendor : vendors
    host_sources = run_command(find, 'src/gpu', 'src/gpu' / name, '-maxdepth', '1', '-name', '*.cpp', check: true)
    gpu_modules += {name: shared_module('tilewright-' + name, vendor['kernels'],
        host_sources.stdout().split(),
        cpp_args: vendor['defines'],
        dependencies: [vendor['runtime'], tilewright_static_dep],
        link_args: ['-Wl,--version-script=' + root / module_exports, '-Wl,--no-undefined'],
        link_depends: module_exports,
        install_rpath: vendor.get('rpath', ''),
        install: true,
        kwargs: internal)}
endforeach

if get_option('tests')
    subdir('tests')
endif
