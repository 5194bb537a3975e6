# What every reader needs: JSON, and finding the files that a file names.
rushlight_library(reading
  SOURCES json.cpp json_document.cpp references.cpp
  USES core
  LINKS nlohmann_json::nlohmann_json)
