package xdg

import (
	"os"
	"os/user"
	"path/filepath"
)

// ConfigDir holds the policy and the grants.
func ConfigDir() string { return dir("XDG_CONFIG_HOME", ".config") }

// StateDir holds the journal and the seen IDs. Commands in a sandbox can write it, so
// nothing in it may be run, or steer the hook or the installer. [OpenPlain] opens its files.
func StateDir() string { return dir("XDG_STATE_HOME", ".local/state") }

// StateFile returns the path of a file in the state folder, creating the folder.
func StateFile(name string) (string, error) {
	path := filepath.Join(StateDir(), name)
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}

// DataDir holds what the hook, the installer and safegh-run rely on. No sandbox is given a way to write it.
func DataDir() string { return dir("XDG_DATA_HOME", ".local/share") }

// DataFile returns the path of a file in the data folder, creating the folder.
func DataFile(name string) (string, error) {
	path := filepath.Join(DataDir(), name)
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}

// Home is the user's home folder.
func Home() string {
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		return home
	}
	if u, err := user.Current(); err == nil {
		return u.HomeDir
	}
	return "/"
}

// A relative value is ignored, as the XDG specification asks: otherwise a
// checkout could ship its own policy.
func dir(variable, underHome string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(Home(), underHome)
	}
	return filepath.Join(base, "safegh")
}

// ConnectionFile is in [ConfigDir] while the user is connected to a broker.
const ConnectionFile = "connection.json"
