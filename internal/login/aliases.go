package login

import (
	"strings"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/internal/ghargs"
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
