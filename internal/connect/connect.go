// Package connect points an agent's gh and git at a broker, and back again.
package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cli/go-gh/v2/pkg/config"
	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	// DummyToken is what a connected gh holds. Some of its commands want this prefix.
	DummyToken = "gho_heldByTheSafeghBroker"
	// InfoHost is the name under which a broker describes itself.
	InfoHost = remote.InfoHost

	recordName = xdg.ConnectionFile
	socketKey  = "http_unix_socket"
)

// Info is what a broker says of itself. None of it is secret.
type Info struct {
	Sites  []login.Site `json:"sites"`
	UID    int          `json:"uid"`
	PID    int          `json:"pid"`
	Policy string       `json:"policy"` // the file's path
	Tokens string       `json:"tokens"` // the path of its gh's hosts.yml
}

// Ask returns the description of the broker at socket.
func Ask(ctx context.Context, socket string) (info Info, err error) {
	if err := (Question{}).Ask(ctx, socket, &info); err != nil {
		return info, err
	} else if len(info.Sites) == 0 {
		return info, fmt.Errorf("what answers at %s is not safegh serve", socket)
	}
	return info, nil
}

// A record says what Connect changed.
type record struct {
	Version  int        `json:"version"`
	Socket   string     `json:"socket"`
	Previous string     `json:"previous,omitempty"` // gh's socket before
	Added    [][]string `json:"added,omitempty"`    // keys of gh's configuration
}

func readRecord(dir string) (r record, err error) {
	text, err := os.ReadFile(filepath.Join(dir, recordName))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	return r, err
}

// Socket returns the broker's socket if this user is connected to one and gh still uses it, or "".
func Socket() string {
	if r, _ := readRecord(xdg.ConfigDir()); r.Socket != "" && r.Socket == login.Socket() {
		return r.Socket
	}
	return ""
}

// Connect sends this user's gh and git through the broker at socket, and returns
// its sites. A token that the user already has is left where it is.
func Connect(ctx context.Context, socket string) ([]login.Site, error) {
	socket, err := filepath.Abs(socket)
	if err != nil {
		return nil, err
	}
	info, err := Ask(ctx, socket)
	if err != nil {
		return nil, err
	}
	cfg, err := config.Read(nil)
	if err != nil {
		return nil, fmt.Errorf("gh's configuration cannot be read: %w", err)
	}
	r, err := readRecord(xdg.ConfigDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be read: %w", recordName, err)
	}
	if current := get(cfg, []string{socketKey}); current != r.Socket {
		r.Previous = current
	}
	r.takeBack(cfg, info.Sites) // what an earlier broker served
	r.Version, r.Socket = 1, socket
	cfg.Set([]string{socketKey}, socket)
	for _, site := range info.Sites {
		host := []string{"hosts", string(site)}
		if _, err := cfg.Keys(host); err != nil {
			r.Added = append(r.Added, host)
			cfg.Set(append(slices.Clip(host), "user"), cmp.Or(userOf(ctx, site, socket), "x-access-token"))
			cfg.Set([]string{"version"}, "1") // or gh would migrate the entry, and move its token to the keyring
		}
		if key := append(slices.Clip(host), "oauth_token"); get(cfg, key) == "" {
			r.Added = append(r.Added, key)
			cfg.Set(key, DummyToken)
		}
	}
	// The record comes first, so that an interrupted run can be undone.
	text, err := json.MarshalIndent(r, "", "  ")
	if err = errors.Join(err, os.MkdirAll(xdg.ConfigDir(), 0o700)); err == nil {
		err = renameio.WriteFile(filepath.Join(xdg.ConfigDir(), recordName), append(text, '\n'), 0o600)
	}
	if err == nil {
		err = config.Write(cfg)
	}
	if err == nil {
		err = connectGit(ctx, info.Sites)
	}
	if _, isLinked := remote.Behind(xdg.ConfigDir(), socket); err == nil && !isLinked {
		err = remote.Forget(xdg.ConfigDir()) // that of an earlier broker
	}
	return info.Sites, err
}

// userOf returns whose token the broker holds, for gh to show. An App's is nobody's.
func userOf(ctx context.Context, site login.Site, socket string) string {
	var user struct{ Login string }
	_ = Question{Path: "user"}.askAt(ctx, socket, site.REST(), &user)
	return user.Login
}

func get(cfg *config.Config, key []string) string {
	value, _ := cfg.Get(key)
	return value
}

// takeBack removes what was added to cfg, but for the sites to keep.
func (r *record) takeBack(cfg *config.Config, keep []login.Site) {
	r.Added = slices.DeleteFunc(r.Added, func(key []string) bool {
		if len(key) < 2 || slices.Contains(keep, login.Site(key[1])) {
			return false
		}
		if get(cfg, []string{"hosts", key[1], "oauth_token"}) == DummyToken { // else the user has logged in since
			_ = cfg.Remove(key)
		}
		return true
	})
}

// Undo takes back what Connect did, and reports whether there was anything.
func Undo(ctx context.Context) (bool, error) {
	r, err := readRecord(xdg.ConfigDir())
	if errors.Is(err, fs.ErrNotExist) {
		return false, remote.Forget(xdg.ConfigDir()) // which an interrupted run may have left
	}
	cfg, cfgErr := config.Read(nil)
	if err = errors.Join(err, cfgErr); err != nil {
		return false, err
	}
	if get(cfg, []string{socketKey}) == r.Socket {
		cfg.Set([]string{socketKey}, r.Previous)
		if r.Previous == "" {
			_ = cfg.Remove([]string{socketKey})
		}
	}
	r.takeBack(cfg, nil)
	if err := errors.Join(config.Write(cfg), disconnectGit(ctx), remote.Forget(xdg.ConfigDir())); err != nil {
		return false, err
	}
	return true, os.Remove(filepath.Join(xdg.ConfigDir(), recordName))
}
