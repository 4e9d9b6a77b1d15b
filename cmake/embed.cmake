# Writes the C source that holds files inside the library, for base/builtin.h.
#
#   cmake -DFOLDER=data -DOUTPUT=builtin_files.c [-DTABLE=builtin_files] -P embed.cmake
if(NOT TABLE)
    set(TABLE builtin_files)
endif()
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
set(arrays "")
set(rows "")
set(count 0)
foreach(name ${names})
    file(READ ${FOLDER}/${name} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND arrays "static const uint8_t file_${count}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", {file_${count}, sizeof file_${count} - 1}},\n")
    math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/builtin.h\"\n${arrays}const builtin_t ${TABLE}[] = {\n${rows}    {0},\n};\n")
