gen_env = driver_env + {'SIMULATOR': sim_library.full_path(), 'TEGULA_GEN': '1'}
gen_test = {'suite': 'gen', 'depends': driver_targets + sim_depends, 'timeout': 900}

gen_suites = driver_suites
foreach name : ['device', 'transfers']
    gen_suites += {name: executable(name, name + '.c', dependencies: [driver_rig, dependency('dl')])}
endforeach
foreach name, program : gen_suites
    test('gen-' + name, sim_audit, args: [name, program], env: gen_env, kwargs: gen_test)
endforeach
test(
    'gen-sampling-with-faults', sim_audit, args: ['sampling', driver_suites['sampling']],
    env: gen_env + {'TEGULA_SIM_SAMPLER_FAULTS': '1'}, kwargs: gen_test,
)
test(
    'gen-engine', sim_audit,
    args: ['engine', executable('engine', 'engine.c', dependencies: [i915_rig, gen_calls])],
    env: gen_env + {'TEGULA_LLVM_MODULE': compiler_module.full_path()}, kwargs: gen_test,
)
test(
    'gen-allocation', sim_audit, args: ['allocation', driver_allocation],
    env: gen_env + {'TEGULA_LLVM_MODULE': failing_module.full_path(), 'CK_RUN_CASE': 'use'},
    suite: ['gen', 'serial'], depends: [failing_module] + sim_depends, timeout: 900,
)
program = executable(
    'code', 'code.c', '../compiler/random_kernel.c',
    c_args: '-DSOURCE_DIRECTORY="@0@"'.format(meson.current_source_dir()),
    dependencies: driver_rig,
)
test('gen-code', sim_audit, args: ['code', program], env: gen_env, kwargs: gen_test)
if png.found()
    iga = find_program('iga64', required: false)
    program = executable(
        'listing', 'listing.c',
        c_args: [
            '-DSOURCE_DIRECTORY="@0@"'.format(meson.current_source_dir()),
            '-DTEGULA_CC="@0@"'.format(tegula_cc.full_path()),
            '-DIGA="@0@"'.format(iga.found() ? iga.full_path() : ''),
        ],
        link_with: command,
        dependencies: driver_rig,
    )
    test(
        'gen-listing', sim_audit, args: ['listing', program], env: gen_env,
        kwargs: gen_test + {'depends': gen_test['depends'] + tegula_cc},
    )
endif
