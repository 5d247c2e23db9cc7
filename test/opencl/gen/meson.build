gen_env = driver_env + sim_env + {'TEGULA_GEN': '1'}
gen_test = {'suite': 'gen', 'depends': driver_targets + sim_depends, 'timeout': 900}

gen_suites = driver_suites
foreach name : ['device', 'transfers']
    gen_suites += {name: executable(name, name + '.c', dependencies: [driver_rig, dependency('dl')])}
endforeach
foreach name, program : gen_suites
    test('gen-' + name, program, env: gen_env, kwargs: gen_test)
endforeach
test(
    'gen-sampling-with-faults', driver_suites['sampling'],
    env: gen_env + {'TEGULA_SIM_SAMPLER_FAULTS': '1'}, kwargs: gen_test,
)
test(
    'gen-engine', executable('engine', 'engine.c', dependencies: [i915_rig, gen_calls]),
    env: gen_env + {'TEGULA_LLVM_MODULE': compiler_module.full_path()}, kwargs: gen_test,
)
test(
    'gen-allocation', driver_allocation,
    env: gen_env + {'TEGULA_LLVM_MODULE': failing_module.full_path(), 'CK_RUN_CASE': 'use'},
    suite: ['gen', 'serial'], depends: [failing_module] + sim_depends, timeout: 900,
)
