package hook_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/safegh/safegh/hook"
)

// This answers one of Gemini CLI's events, and then asks for the same decision as a value.
func Example() {
	// The example keeps away from the user's own policy and journal.
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "GH_CONFIG_DIR"} {
		defer os.Setenv(name, os.Getenv(name))
		os.Setenv(name, dir)
	}

	event := `{"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": "gh pr close 7"}}`
	var answer strings.Builder
	if err := hook.Run("gemini", "", strings.NewReader(event), &answer); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(answer.String(), `"decision":"deny"`))

	_, decision := hook.Explain(context.Background(), "gh pr close 7", dir)
	fmt.Println(decision.Verdict == hook.Deny, decision.Rule)
	// Output:
	// true
	// true raw-write
}
