# What every reader needs: text, JSON, and finding the files that a file names.
rushlight_library(reading
  SOURCES base64.cpp json.cpp json_document.cpp json_text.cpp references.cpp text.cpp values.cpp
  USES core os
  LINKS nlohmann_json::nlohmann_json)
