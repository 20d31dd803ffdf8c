package login

import (
	"path/filepath"
	"strings"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/realpath"
)

// Aliases reads the user's aliases from gh's configuration.
func Aliases() ghargs.Aliases {
	aliases := ghargs.Aliases{}
	cfg, err := config.Read(nil)
	if err != nil {
		return aliases
	}
	names, _ := cfg.Keys([]string{"aliases"})
	for _, name := range names {
		aliases[strings.Join(strings.Fields(name), " ")], _ = cfg.Get([]string{"aliases", name})
	}
	return aliases
}

// HasExtension reports whether an extension of gh's is installed under name.
func HasExtension(name string) bool {
	return realpath.Exists(filepath.Join(config.DataDir(), "extensions", "gh-"+name))
}

// YieldingCommands are those of safegh's that leave their name to an alias or extension which has it,
// since an earlier release passed that name on to gh.
var YieldingCommands = []string{"undo", "inbox"}

// Holder says what in the user's gh has a command's name: "alias", "extension", or nothing.
func Holder(name string) string {
	if _, isAlias := Aliases()[name]; isAlias {
		return "alias"
	}
	if HasExtension(name) {
		return "extension"
	}
	return ""
}
