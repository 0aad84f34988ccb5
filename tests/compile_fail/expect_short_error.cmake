# Checks that COMMAND fails with an error that matches PATTERN, and fits on a screen or two.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status ERROR_VARIABLE output)
string(REGEX MATCHALL "\n" lines "${output}")
string(REGEX MATCHALL "error: " errors "${output}")
list(LENGTH lines line_count)
list(LENGTH errors error_count)
if(status EQUAL 0 OR NOT output MATCHES "${PATTERN}" OR line_count GREATER 40 OR error_count GREATER 1)
  message(FATAL_ERROR "status ${status}, ${error_count} errors in ${line_count} lines:\n${output}")
endif()
