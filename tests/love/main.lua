-- Runs every test, and quits with 1 if any failed.
function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end

function love.load()
  local failures, count = 0, 0
  for _, file in ipairs({ "module_tests", "game_tests" }) do
    for name, test in pairs(require(file)) do
      local passed, message = xpcall(test, debug.traceback)
      if not passed then print(("FAILED %s: %s"):format(name, message)) end
      failures, count = failures + (passed and 0 or 1), count + 1
    end
  end
  print(("%d of %d tests passed"):format(count - failures, count))
  os.exit(failures == 0 and 0 or 1)
end
