foreach name : ['copy', 'pattern']
    program = executable(name, name + '.c', dependencies: [tegula_internal, test_support])
    test(name, program, suite: ['core', 'serial'], timeout: 600)
endforeach
