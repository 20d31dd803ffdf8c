package install

import (
	_ "embed"

	"github.com/safegh/safegh/hook/internal/agents"
)

func init() { setups[&agents.OpenCode] = &opencodeSetup }

var opencodeSetup = setup{
	title:    "OpenCode",
	programs: []string{"opencode"},
	registry: openCodePlugin,
	allow:    allowOpenCode,
	link:     linkByHook,
	advice:   "Restart OpenCode, which loads plugins at start. The plugin needs version 1.18.29 or later.",
}

//go:embed opencode_plugin.js
var openCodeBody string

var openCodePlugin = plugin{agent: "opencode", body: openCodeBody}
