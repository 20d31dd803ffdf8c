package install

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/hook/internal/agents"
)

// Pi has no prompts of its own, so it needs no allow rules.
func init() { setups[&agents.Pi] = &piSetup }

var piSetup = setup{
	title:     "Pi",
	programs:  []string{"pi"},
	registry:  plugin{agent: "pi", body: piExtension},
	link:      linkByHook,
	obstacles: piObstacles,
	advice:    "Restart Pi, or enter /reload. It loads a project's extensions only once you trust the project.",
}

//go:embed pi_extension.js
var piExtension string

// piObstacles finds a pattern that leaves the extension out, as "pi config" writes them.
func piObstacles(j *job, _ []registration) (obstacles []Obstacle) {
	f := j.file(j.UserFiles[1], j.ProjectFiles[1])
	names := []string{j.UserFiles[0], filepath.Base(j.UserFiles[0]), j.hookFile().Path}
	patterns := object{"list": f.Get("extensions")}.Texts("list")
	isForcedIn := slices.Contains(patterns, "+"+j.UserFiles[0])
	for _, pattern := range patterns {
		leavesOut := func(name string) bool {
			isExcluded, _ := filepath.Match(pattern, "!"+name) // a bad pattern matches nothing
			return pattern == "-"+name || (isExcluded && pattern[0] == '!' && !isForcedIn)
		}
		if slices.ContainsFunc(names, leavesOut) {
			obstacles = append(obstacles, Obstacle{
				Problem: fmt.Sprintf("%q in %s switches safegh's extension off", pattern, f.Path),
				Fix:     "Remove that pattern.",
			})
		}
	}
	return obstacles
}
