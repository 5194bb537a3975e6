# test_tutorials.py takes minutes without a GPU, so scripts/check-tutorials runs it.
add_test(NAME manual COMMAND ${RUSHLIGHT_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_links.py)
