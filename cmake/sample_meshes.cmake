# Unpacks the meshes that tests and benchmarks read from Debian's libcgal-demo, if it is there.
find_file(ABUT_CGAL_DATA data.tar.gz PATH_SUFFIXES share/doc/libcgal-dev DOC "CGAL's data archive")
set(ABUT_SAMPLE_MESHES ${PROJECT_BINARY_DIR}/cgal/data/meshes)

set(names armadillo bones bunny00 ChineseDragon-10kv cow fandisk refined_elephant turbine)
if(EXISTS ${ABUT_CGAL_DATA} AND NOT EXISTS ${ABUT_SAMPLE_MESHES})
  list(TRANSFORM names REPLACE "(.+)" "*/meshes/\\1.off")
  file(ARCHIVE_EXTRACT INPUT ${ABUT_CGAL_DATA} DESTINATION ${PROJECT_BINARY_DIR}/cgal PATTERNS ${names})
endif()
