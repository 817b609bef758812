# What the scripts use of Roblox, beyond Luau itself.
base: luau
globals:
  game: { any: true }
  task: { any: true }
  workspace: { any: true }
