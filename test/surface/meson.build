foreach name : ['layout_vectors']
    program = executable(name, name + '.c', dependencies: [tegula, test_support])
    test(name, program, suite: 'core', timeout: 600)
endforeach
