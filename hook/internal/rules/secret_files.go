package rules

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	envFile        = "a .env file"
	privateKey     = "a private key"
	credentialFile = "a credential file"
	ghToken        = "gh's token"
)

// secretKind says what kind of secret is at path, which may be a pattern, or returns "".
func (c *call) secretKind(path string) string {
	if kind := c.kindByName(path); kind != "" {
		return kind
	}
	dir, pattern := filepath.Split(path)
	if !strings.ContainsAny(pattern, "*?[") {
		if target, err := os.Readlink(path); err == nil {
			return c.kindByName(shell.Path(dir, target))
		}
		return ""
	}
	// A pattern that could match anything is not aimed at a secret.
	if strings.Trim(pattern, "*.?") == "" && pattern != ".*" {
		return ""
	}
	for _, name := range []string{".env", ".env.local", ".env.production", "id_rsa", "id_ed25519", ".netrc", "credentials", "hosts.yml"} {
		if kind := c.kindByName(dir + name); kind != "" && matches(pattern, name) {
			return kind
		}
	}
	return ""
}

func (c *call) kindByName(path string) string {
	name, folder := strings.ToLower(filepath.Base(path)), filepath.Base(filepath.Dir(path))
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	has := func(words string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return oneOf(part, words) })
	}
	switch {
	case has("example examples sample template tmpl tpl dist defaults schema pub"):
	case name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env"):
		// A Python environment, or code that reads one, can be called that too.
		if info, err := os.Stat(path); (err != nil || !info.IsDir()) && !oneOf(name, "go.env process.env import.meta.env") && !has("ts js mjs py rb go md") {
			return envFile
		}
	case oneOf(name, ".netrc _netrc .git-credentials .pgpass .pypirc .aws"), folder == ".aws" && (name == "credentials" || name == "*"),
		name == ".npmrc" && filepath.Dir(path) == xdg.Home(), strings.HasSuffix(path, "/.config/git/credentials"):
		return credentialFile
	case (name == "hosts.yml" || name == "*") && (folder == "gh" && strings.Contains(path, "/.config/") || filepath.Dir(path) == c.lookups.GhConfigDir()):
		return ghToken
	case name == ".ssh", len(parts) > 1 && strings.HasPrefix(name, "id_") && oneOf(parts[1], "rsa dsa ecdsa ed25519"):
		return privateKey
	case folder == ".ssh":
		if !has("config known authorized allowed rc") {
			return sniffKey(path, true)
		}
	case oneOf(filepath.Ext(name), ".pem .key .ppk"):
		return sniffKey(path, !has("cert certs certificate crt ca chain fullchain bundle public csr"))
	case oneOf(filepath.Ext(name), ".p12 .pfx"):
		return privateKey
	}
	return ""
}

// sniffKey tells a key from a certificate by its content, and goes by likely if there is none to read.
func sniffKey(path string, likely bool) string {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if f, err := os.Open(path); err == nil {
			defer f.Close()
			start, _ := io.ReadAll(io.LimitReader(f, 64<<10))
			public := bytes.Contains(start, []byte("-----BEGIN ")) || bytes.HasPrefix(start, []byte("ssh-"))
			likely = bytes.Contains(start, []byte("PRIVATE KEY")) || likely && !public
		}
	}
	if likely {
		return privateKey
	}
	return ""
}
