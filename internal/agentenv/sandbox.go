package agentenv

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/safegh/safegh/internal/xdg"
)

const codexNetwork = "set sandbox_workspace_write.network_access to true in "

// settingsFile returns the path of a file in the folder that variable names, or else in the usual one.
func settingsFile(variable, usual, name string) string {
	return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(xdg.Home(), usual)), name)
}

func claudeFile() string { return settingsFile("CLAUDE_CONFIG_DIR", ".claude", "settings.json") }
func codexFile() string  { return settingsFile("CODEX_HOME", ".codex", "config.toml") }

func geminiFile() string {
	return settingsFile("GEMINI_CLI_HOME", "", filepath.Join(".gemini", "settings.json"))
}

// WritableHint is the sentence that follows one which says that the state folder cannot be written.
func WritableHint() string {
	claude := "sandbox.filesystem.allowWrite in " + claudeFile()
	codex := "sandbox_workspace_write.writable_roots in " + codexFile()
	const form = "In a sandbox, the user can add %s to %s, as this does in their own terminal: safegh install%s"
	switch Current().Name {
	case Claude:
		return fmt.Sprintf(form, xdg.StateDir(), claude, " "+Claude)
	case Codex:
		return fmt.Sprintf(form, xdg.StateDir(), codex, " "+Codex)
	case Gemini:
		return fmt.Sprintf("In a sandbox, the user can add %s to tools.sandboxAllowedPaths in %s.",
			xdg.StateDir(), geminiFile())
	}
	return fmt.Sprintf("In a sandbox, the user can add it to the writable folders: %s, or %s.", claude, codex)
}

// Unreachable returns the error for a host to which no connection could be made.
func Unreachable(host string, cause error) error {
	return NoNetwork(host, fmt.Errorf("cannot reach %s: %w", host, cause))
}

// NoNetwork adds the setting, if there is one, to an error which says that a request did not reach host.
func NoNetwork(host string, err error) error {
	var remedy string
	switch Current().Name {
	case Claude:
		remedy = "add " + host + " to sandbox.network.allowedDomains in " + claudeFile()
	case Codex:
		remedy = codexNetwork + codexFile()
	case Gemini:
		remedy = "set tools.sandboxNetworkAccess to true in " + geminiFile()
	}
	return withRemedy(err, remedy)
}

// CannotListen adds the setting, if there is one, to an error which says that no listener could be opened.
func CannotListen(err error) error {
	var remedy string
	switch name := Current().Name; {
	case name == Claude && runtime.GOOS == "darwin":
		remedy = "set sandbox.network.allowLocalBinding to true in " + claudeFile()
	case name == Claude:
		remedy = `add "safegh *" to sandbox.excludedCommands in ` + claudeFile()
	case name == Codex:
		remedy = codexNetwork + codexFile()
	}
	return withRemedy(err, remedy)
}

func withRemedy(err error, remedy string) error {
	if remedy == "" {
		return err
	}
	return fmt.Errorf("%w. If the sandbox is the cause, the user can %s", err, remedy)
}
