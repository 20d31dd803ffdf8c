package rules

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// A secret is a kind of secret, in the words of a reason.
type secret string

const (
	noSecret       secret = ""
	envFile        secret = "a .env file"
	privateKey     secret = "a private key"
	credentialFile secret = "a credential file"
	settingsFile   secret = "a credential file of NAME=value lines"
	ghToken        secret = "gh's token"
)

// A file with one of these in its name is meant to be read.
const exampleNames = "example examples sample template tmpl tpl dist defaults schema pub"

// A pattern is aimed at a secret if it matches one of these.
var usualSecretNames = []string{
	".env", ".env.local", ".env.production", "id_rsa", "id_ed25519", ".netrc", "credentials", "hosts.yml",
}

// secretAt says what kind of secret is at path, which may be a link or a pattern.
func (c *call) secretAt(path string) secret {
	if kind := c.secretByName(path); kind != noSecret {
		return kind
	}
	dir, pattern := filepath.Split(path)
	if !isPattern(pattern) {
		if target, err := os.Readlink(path); err == nil {
			return c.secretByName(shell.Path(dir, target))
		}
		return noSecret
	}
	// A pattern that could match anything is not aimed at a secret.
	if strings.Trim(pattern, "*.?") == "" && pattern != ".*" {
		return noSecret
	}
	for _, name := range usualSecretNames {
		if kind := c.secretByName(dir + name); kind != noSecret && c.paths.matches(dir, pattern, name) {
			return kind
		}
	}
	return noSecret
}

// A fileName is the last name of a path, in lower case: nobody calls a harmless file .ENV.
type fileName struct {
	text  string
	parts []string // between dots, hyphens and underscores
}

func readFileName(path string) fileName {
	text := strings.ToLower(filepath.Base(path))
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".-_", r) })
	return fileName{text: text, parts: parts}
}

func (n fileName) has(parts string) bool { return wordlist.AnyOf(n.parts, parts) }

// secretByName says what kind of secret a file has the name of.
func (c *call) secretByName(path string) secret {
	name, folder := readFileName(path), filepath.Dir(path)
	switch {
	case name.has(exampleNames):
	case strings.HasPrefix(name.text, ".env.") || strings.HasSuffix(name.text, ".env"):
		// A Python environment, or code that reads one, can be called that too.
		isCode := wordlist.OneOf(name.text, "go.env process.env import.meta.env") || name.has("ts js mjs py rb go md")
		if !isCode && !realpath.IsFolder(path) {
			return envFile
		}
	case c.isCredentialFile(folder, name.text):
		isSettings := wordlist.OneOf(name.text, ".npmrc .pypirc") || c.paths.endsIn(path, ".aws/credentials")
		if isSettings && hasOnlySettings(path) {
			return settingsFile
		}
		return credentialFile
	case wordlist.OneOf(name.text, "hosts.yml *") && c.isGhFolder(folder):
		return ghToken
	case name.text == ".ssh", isSSHKeyName(name):
		return privateKey
	case c.paths.endsIn(folder, ".ssh"):
		if !name.has("config known authorized allowed rc") {
			return sniffKey(path, true)
		}
	case wordlist.OneOf(filepath.Ext(name.text), ".pem .key .ppk"):
		return sniffKey(path, !name.has("cert certs certificate crt ca chain fullchain bundle public csr"))
	case wordlist.OneOf(filepath.Ext(name.text), ".p12 .pfx"):
		return privateKey
	}
	return noSecret
}

func (c *call) isCredentialFile(folder, name string) bool {
	switch name {
	case ".netrc", "_netrc", ".git-credentials", ".pgpass", ".pypirc", ".aws":
		return true
	case "credentials":
		return c.paths.endsIn(folder, ".aws") || c.paths.endsIn(folder, ".config/git")
	case "*":
		return c.paths.endsIn(folder, ".aws")
	case ".npmrc": // a project's own holds settings
		return c.paths.Same(folder, xdg.Home())
	}
	return false
}

// isGhFolder recognises this user's, and one in the usual place of any other home folder.
func (c *call) isGhFolder(folder string) bool {
	if c.paths.Same(folder, c.lookups.GhConfigDir()) {
		return true
	}
	if !c.paths.endsIn(folder, "gh") {
		return false
	}
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if c.paths.endsIn(above, ".config") {
			return true
		}
	}
	return false
}

func isSSHKeyName(name fileName) bool {
	const algorithms = "rsa dsa ecdsa ed25519"
	return len(name.parts) > 1 && strings.HasPrefix(name.text, "id_") && wordlist.OneOf(name.parts[1], algorithms)
}

// sniffKey tells a key from a certificate by its content, and goes by likely if there is none to read.
func sniffKey(path string, likely bool) secret {
	start := startOf(path)
	isPublic := bytes.Contains(start, []byte("-----BEGIN ")) || bytes.HasPrefix(start, []byte("ssh-"))
	if bytes.Contains(start, []byte("PRIVATE KEY")) || (likely && !isPublic) {
		return privateKey
	}
	return noSecret
}

// startOf returns the first bytes of a plain file, and nothing for any other path.
func startOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 64<<10))
	return start
}
