status_names = custom_target(
    input: '../../include/tegula/status.h',
    output: 'names.inc',
    command: [find_program('sed'), '-nE', '/^ +TG_/ { s/( =|,).*//; s/TG_.*/STATUS(&),/p; }', '@INPUT@'],
    capture: true,
)
program = executable('status', 'status.c', status_names, dependencies: [test_support, tegula])
test('status', program, suite: 'core')
