# The tests of CMakeLists.txt in this folder and in examples/, under the same names.
# Meson's default of 30 seconds is too short on a busy machine.
timeout = 600

test_dependencies = [tilewright_dep, runtimes, dependency('cmocka')]
test_arguments = '-DTW_TEST_DATA="@0@"'.format(meson.current_source_dir() / 'data')
test_headers = [include_directories('.'), private_headers]
support_sources = []
foreach source : run_command(find, 'tests/support', '-name', '*.cpp', check: true).stdout().split()
    support_sources += '..' / source
endforeach
test_support = declare_dependency(
    link_with: static_library('test_support', support_sources,
        include_directories: test_headers, cpp_args: test_arguments, dependencies: test_dependencies),
    include_directories: test_headers,
    compile_args: test_arguments,
    dependencies: test_dependencies)

foreach source : run_command(find, 'tests', '-maxdepth', '1', '-name', '*_test.cpp', check: true).stdout().split()
    name = fs.stem(source)
    internals = name == 'cpu_planner_test' ? '../src/plan/cpu_planner.cpp' : []
    test(name, executable(name, '..' / source, internals, dependencies: test_support), timeout: timeout)
endforeach

loading_test = executable('loading_test', 'faults/loading_test.cpp', 'support/process.cpp',
    include_directories: [include_directories('.'), public_headers], dependencies: [dependency('cmocka'), dependency('dl')])
test('loading_test', loading_test, args: libraries.get_shared_lib(), timeout: timeout)

foreach source : run_command(find, 'examples', '-maxdepth', '1', '-name', '*.c', check: true).stdout().split()
    name = fs.stem(source)
    example = executable(name, '..' / source, dependencies: [tilewright_dep, cpp.find_library('m')])
    test('example_' + name, example, timeout: timeout)
endforeach

# The GPU planner is plain C++, so it is tested without a module too.
planner_checks = executable('gpu_planner_checks', 'gpu/planner_checks.cpp',
    '../src/gpu/cost_model.cpp', '../src/gpu/planner.cpp', '../src/gpu/resources.cpp',
    '../src/gpu/fusion.cpp', '../src/gpu/workspace.cpp',
    dependencies: [test_support, tilewright_static_dep])
test('gpu_planner_checks', planner_checks, timeout: timeout)

if 'cuda' in vendors
    gpu_dependencies = [test_support, vendors['cuda']['runtime']]
    gpu_rig = static_library('gpu_rig', 'gpu/rig.cpp', dependencies: gpu_dependencies)
    foreach source : run_command(find, 'tests/gpu', '-name', '*_test.c*', check: true).stdout().split()
        name = 'gpu_' + fs.stem(source)
        input = '..' / source
        if source.endswith('.cu')
            input = compile_cuda.process(input, extra_args: gencode + ['-I' + meson.current_source_dir()])
        endif
        program = executable(name, input, link_with: gpu_rig, dependencies: gpu_dependencies)
        test(name, program, depends: gpu_modules['cuda'], timeout: timeout)
    endforeach
endif

if cli
    # The system's Python is the one that has the system's NumPy, whatever comes first on PATH.
    python = find_program('/usr/bin/python3', 'python3')
    foreach script : run_command(find, 'tests/cli', '-name', '*_test.py', check: true).stdout().split()
        test('cli_' + fs.stem(script), python,
            args: root / script, env: {'TILEWRIGHT': command.full_path()}, depends: command, timeout: timeout)
    endforeach
endif
