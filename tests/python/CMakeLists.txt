add_test(NAME python COMMAND ${RUSHLIGHT_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES COST 100 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
