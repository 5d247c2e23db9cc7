# Other suites run on the simulator with: test(..., env: sim_env, depends: sim_depends).
# Both are empty where it cannot be built.
sim_env = {}
sim_depends = []

sim_absent = executable('absent', 'suites/absent.c', dependencies: test_support)
sim_libdrm = dependency('libdrm_intel', required: false)
if not sim_libdrm.found()
    test('sim', sim_absent, env: {'WHY': 'libdrm_intel is not installed'}, suite: 'sim')
    subdir_done()
endif

sim_sources = files(
    'sim.c',
    'eu/arithmetic.c', 'eu/compact.c', 'eu/decode.c', 'eu/flow.c', 'eu/opcodes.c', 'eu/operands.c', 'eu/record.c',
    'eu/thread.c', 'eu/validate.c',
    'gpu/blitter.c', 'gpu/commands.c', 'gpu/memory.c', 'gpu/pipeline.c', 'gpu/tiling.c',
    'gpu/walker.c',
    'messages/dataport.c', 'messages/format.c', 'messages/sampler.c', 'messages/send.c',
    'messages/surface.c', 'messages/typed.c',
    'i915/buffer.c', 'i915/context.c', 'i915/control.c', 'i915/execbuffer.c', 'i915/handles.c',
    'i915/mapping.c', 'i915/node.c', 'i915/preload.c', 'i915/queue.c',
)
sim_arguments = {
    'dependencies': [
        sim_libdrm.partial_dependency(compile_args: true), threads, cc.find_library('m'),
    ],
    'c_args': '-frounding-math',
    'gnu_symbol_visibility': 'hidden',
}

# Never sanitized, so that it loads into any program.
sim_library = shared_module(
    'tegula-sim', sim_sources,
    override_options: ['b_sanitize=none', 'optimization=2'],
    kwargs: sim_arguments,
)
sim_env = {'LD_PRELOAD': sim_library.full_path()}
sim_depends = [sim_library]
sim_audit = find_program('audit')

# Its own suites put it under the sanitizers too.
sim_checked = sim_library
if get_option('b_sanitize') != 'none'
    sim_checked = shared_module('tegula-sim-checked', sim_sources, kwargs: sim_arguments)
endif

subdir('suites')
