package actiontest

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

var recipeBlock = regexp.MustCompile("(?s)## In a dev container\n.*?```json\n(?P<recipe>.*?)```")

func TestTheDevContainerRecipe(t *testing.T) {
	var recipe struct {
		PostCreateCommand string
		RemoteEnv         map[string]string
	}
	block := recipeBlock.FindStringSubmatch(read(t, root(t), "docs", "teams.md"))
	if block == nil {
		t.Fatal("docs/teams.md has no recipe")
	}
	scenario.Check(t, json.Unmarshal([]byte(block[recipeBlock.SubexpIndex("recipe")]), &recipe))

	j := newJob(scenario.NewMachine(t))
	j.onlyPrograms("go", "gh", "git", "make")
	j.lendGo()
	j.Setenv("SOURCE", root(t))
	if j.Run(`test -e "$SOURCE/.git"`).Code != 0 {
		t.Skip("the recipe clones the source, which is not in git here")
	}
	j.Must(`git config --global "url.$SOURCE.insteadOf" https://github.com/safegh/safegh && git config --global safe.directory '*'`)
	j.path = strings.NewReplacer("/home/vscode", j.Home, "${containerEnv:PATH}", j.path).Replace(recipe.RemoteEnv["PATH"])
	j.Setenv("PATH", j.path)

	j.Must(recipe.PostCreateCommand)
	j.Expect("cat ~/.claude/settings.json ~/.config/safegh/policy.toml", 0, "safegh-hook", "standard")
	j.Expect(scenario.Comment, 0)
	j.Expect(scenario.Comment+" -R stranger/widgets", 3, "foreign-owner")
	j.expectWrites("addComment")
}
