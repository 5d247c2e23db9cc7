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
foreach name : ['common', 'failures', 'limits', 'memory', 'packets']
    program = executable(name, name + '.c', dependencies: [i915_rig, tegula_i915])
    test('i915-' + name, program, env: sim_env, depends: sim_depends, suite: 'i915', timeout: 900)
    i915_programs += {name: program}
endforeach
test('i915-hardware', i915_programs['common'], suite: 'i915', timeout: 900)

ocloc = find_program('ocloc', required: false)
gen9_programs = []
if ocloc.found()
    lib_dir = meson.project_source_root() / 'lib'
    foreach name, options : {
        'kernels': '-cl-std=CL1.2',
        'copy': '-cl-intel-greater-than-4GB-buffer-required -I "@0@"'.format(lib_dir),
    }
        gen9_programs += custom_target(
            input: name + '.cl',
            output: name,
            command: [
                ocloc, 'compile', '-q', '-device', 'skl', '--format', 'zebin', '-options', options,
                '-file', '@INPUT@', '-out_dir', '@OUTDIR@', '-output', name, '-output_no_suffix',
            ],
            depend_files: [lib_dir / 'blit/kernel/arguments.h', lib_dir / 'blit/kernel/copy.cl'],
        )
    endforeach
endif
program = executable(
    'launch', 'launch.c', 'zebin.c',
    c_args: [
        '-DPROGRAMS_DIR="@0@"'.format(meson.current_build_dir()),
        '-DHAS_OCLOC=@0@'.format(ocloc.found().to_int()),
    ],
    dependencies: [i915_rig, tegula_i915, cc.find_library('m')],
)
test(
    'i915-launch', program,
    env: sim_env, depends: sim_depends + gen9_programs, suite: 'i915', timeout: 900,
)
test('i915-hardware-launch', program, depends: gen9_programs, suite: 'i915', timeout: 900)

# Each fault is an edit to one of the engine's files, whose object then displaces the archive's.
i915_archive = static_library('i915-archive', objects: libtegula_i915.extract_all_objects(recursive: false))
faults = {
    'wrong-pitch-unit': ['blitter.c', 's/is_linear(operand) ? 1 : 4/1/'],
    'no-swctrl': ['blitter.c', 's/if (y_bits)/if (!y_bits)/'],
    'no-wait': ['engine.c', 's/tg_batch_wait(ticket, 0)/TG_OK/'],
    'no-snooping': ['mapping.c', 's/made->handle, I915_CACHING_CACHED/made->handle, 0/'],
    'no-domain-change': ['mapping.c', 's/gem->handle, domain, is_written ? domain : 0/gem->handle, 0 * domain * is_written/'],
}
faulty_programs = []
foreach name, fault : faults
    source = custom_target(
        input: '../../../lib/blit/i915' / fault[0],
        output: name + '.c',
        command: [find_program('sed'), fault[1], '@INPUT@'],
        capture: true,
    )
    faulty_programs += executable(
        name, source,
        objects: i915_programs['common'].extract_all_objects(recursive: false),
        include_directories: private_include,
        link_with: i915_archive,
        dependencies: i915_rig,
    )
endforeach
program = executable(
    'faults', 'faults.c',
    c_args: '-DFAULTS_DIR="@0@"'.format(meson.current_build_dir()),
    dependencies: test_support,
)
test(
    'i915-faults', program,
    env: sim_env, depends: sim_depends + faulty_programs, suite: 'i915', timeout: 900,
)

program = executable('allocation', 'allocation.c', link_with: i915_archive, dependencies: [scarcity, i915_rig])
test('i915-allocation', program, env: sim_env, depends: sim_depends, suite: 'i915', timeout: 900)
