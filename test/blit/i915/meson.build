if not libdrm_intel.found()
    subdir_done()
endif

i915_rig = declare_dependency(
    link_with: static_library(
        'i915-rig', 'rig.c',
        include_directories: public_include,
        dependencies: [
            test_support.partial_dependency(includes: true, compile_args: true),
            libdrm_intel.partial_dependency(compile_args: true),
        ],
    ),
    dependencies: [engine_suite, tegula, libdrm_intel],
)

i915_programs = {}
foreach name : ['common']
    program = executable(name, name + '.c', dependencies: [i915_rig, tegula_i915])
    test('i915-' + name, program, env: sim_env, depends: sim_depends, suite: 'i915', timeout: 900)
    i915_programs += {name: program}
endforeach
test('i915-hardware', i915_programs['common'], suite: 'i915', timeout: 900)
