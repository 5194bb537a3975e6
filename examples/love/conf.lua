function love.conf(config)
  config.identity = "lamplighter"
  config.window.title, config.window.width, config.window.height = "Lamplighter", 960, 540
  config.modules.audio, config.modules.sound, config.modules.physics = false, false, false
end
