add_test(NAME build_rules COMMAND ${RUSHLIGHT_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
