if(TARGET abut_cad)
  abut_add_benchmark(cad main.cpp)
  target_include_directories(bench_cad SYSTEM PRIVATE ${ABUT_OCCT_INCLUDE_DIR})
  find_library(ABUT_TKBO TKBO REQUIRED)
  target_link_libraries(bench_cad PRIVATE abut::io ${ABUT_TKBO} ${ABUT_TKSTEP} ${ABUT_TKXSBase}
    ${ABUT_TKTopAlgo} ${ABUT_TKBRep} ${ABUT_TKG3d} ${ABUT_TKMath} ${ABUT_TKernel})
  abut_reads_cad(bench_cad)
endif()
