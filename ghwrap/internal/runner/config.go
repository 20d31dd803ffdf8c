package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/cli/go-gh/v2/pkg/config"
	"github.com/google/renameio/v2"
	"gopkg.in/yaml.v3"

	"github.com/safegh/safegh/internal/login"
)

// A siteLogin is a site and its real token, which is empty if there is no login.
type siteLogin struct {
	site  login.Site
	token string
}

const (
	dummyMark  = "safegh"
	dummyBytes = 15
)

// dummy is what gh holds in place of the token. It keeps the prefix, by which gh
// tells kinds of token apart, and is stable, since gh keys its cache on it.
func (l siteLogin) dummy() string {
	prefix := ""
	if strings.HasPrefix(l.token, "github_pat_") {
		prefix = "github_pat_"
	} else if strings.IndexByte(l.token, '_') == 3 {
		prefix = l.token[:4]
	}
	sum := sha256.Sum256([]byte("safegh dummy " + l.token))
	return fmt.Sprintf("%s%s%x", prefix, dummyMark, sum[:dummyBytes])
}

// Enclosed reports whether this process runs inside another safegh's gh, as an extension's child does.
// It then holds only dummy tokens, which are good for nothing but that safegh's gate.
func Enclosed(sites []login.Site) bool {
	dummies := 0
	for _, site := range sites {
		switch token := site.StoredToken(); {
		case isDummy(token):
			dummies++
		case token != "":
			return false
		}
	}
	return dummies > 0 && hasFile(config.ConfigDir(), helperName)
}

func isDummy(token string) bool {
	_, sum, marked := strings.Cut(token, dummyMark)
	return marked && len(sum) == 2*dummyBytes && strings.Trim(sum, "0123456789abcdef") == ""
}

// writeConfig gives gh the user's own preferences and aliases, and the gate's socket, which may be empty.
func writeConfig(dir, socket string) error {
	path := filepath.Join(config.ConfigDir(), "config.yml")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("aliases: {co: pr checkout}"), nil // gh's default
	}
	var doc yaml.Node
	if err == nil {
		err = yaml.Unmarshal(text, &doc)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var ours yaml.Node
	if err := ours.Encode(map[string]string{"version": "1", "http_unix_socket": socket}); err != nil {
		return err
	}
	if len(doc.Content) > 0 && doc.Content[0].Kind == yaml.MappingNode {
		for pair := range slices.Chunk(doc.Content[0].Content, 2) {
			if !slices.Contains([]string{"version", "http_unix_socket", "hosts"}, pair[0].Value) {
				ours.Content = append(ours.Content, pair...)
			}
		}
	}
	if text, err = yaml.Marshal(&ours); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "config.yml"), text, 0o600)
}

// writeHosts mirrors the user's hosts with dummy tokens, and returns a function that waits for the real ones.
//
// A token in the keyring takes a second gh to fetch, as long as gh takes to
// start. So that both happen at once, hosts.yml is then a named pipe at first:
// gh waits at it until the dummies are known, and later readers find a file.
func writeHosts(ctx context.Context, dir string, sites []login.Site) (func() []siteLogin, error) {
	path := filepath.Join(dir, "hosts.yml")
	logins := sync.OnceValue(func() []siteLogin {
		logins := make([]siteLogin, len(sites))
		var fetches sync.WaitGroup
		for i, site := range sites {
			fetches.Go(func() {
				token, _ := site.Token(ctx) // gh says by itself that there is no login
				logins[i] = siteLogin{site, token}
			})
		}
		fetches.Wait()
		return logins
	})
	if !slices.ContainsFunc(sites, func(site login.Site) bool { return site.StoredToken() == "" }) {
		return logins, os.WriteFile(path, hostsText(logins()), 0o600)
	}
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	go func() {
		// On any failure gh reads no hosts, and reports that it has no login.
		text := hostsText(logins())
		if pipe, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			defer pipe.Close()
			if renameio.WriteFile(path, text, 0o600, renameio.WithTempDir(dir)) == nil {
				_, _ = pipe.Write(text)
			}
		}
	}()
	return logins, nil
}

func hostsText(logins []siteLogin) []byte {
	if !slices.ContainsFunc(logins, func(l siteLogin) bool { return l.token != "" }) {
		return nil
	}
	cfg, _ := config.Read(nil) // Prepare has seen that it reads
	hosts := map[string]map[string]string{}
	for _, l := range logins {
		settings := map[string]string{}
		keys, _ := cfg.Keys([]string{"hosts", string(l.site)})
		for _, key := range keys {
			if value, _ := cfg.Get([]string{"hosts", string(l.site), key}); value != "" && key != "http_unix_socket" {
				settings[key] = value
			}
		}
		if l.token != "" {
			settings["oauth_token"] = l.dummy()
		}
		hosts[string(l.site)] = settings
	}
	text, _ := yaml.Marshal(hosts) // maps of strings always encode
	return text
}
