package remote

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const version = 1

var validName = lazy.Regexp(`^` + namePattern + `$`)

// A Client is one that the broker's user has given a key.
type Client struct {
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
}

// A storedClient is a client's file. The secret is 128 random bits, so a quick hash is enough.
type storedClient struct {
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	SHA256  string    `json:"sha256"`
}

func brokerDir() string             { return filepath.Join(xdg.DataDir(), "broker") }
func clientsDir() string            { return filepath.Join(brokerDir(), "clients") }
func clientPath(name string) string { return filepath.Join(clientsDir(), name+".json") }

func lockBrokerDir(ctx context.Context) (io.Closer, error) {
	if err := os.MkdirAll(clientsDir(), 0o700); err != nil {
		return nil, err
	}
	return lock.Take(ctx, filepath.Join(brokerDir(), "lock"), 5*time.Second)
}

func checkName(name string) error {
	if !validName().MatchString(name) {
		return fmt.Errorf("%q cannot be a client's name, which is up to 64 small letters, digits, dots, dashes "+
			"and underscores, and starts with a letter or digit", name)
	}
	return nil
}

// Add makes a client and returns its key, which cannot be had again.
func Add(ctx context.Context, name string) (Key, error) {
	if err := checkName(name); err != nil {
		return Key{}, err
	}
	certificate, err := identity(ctx)
	if err != nil {
		return Key{}, err
	}
	held, err := lockBrokerDir(ctx)
	if err != nil {
		return Key{}, err
	}
	defer held.Close()
	if _, err := os.Lstat(clientPath(name)); err == nil {
		return Key{}, fmt.Errorf("there is a client %s already; this frees its name: safegh serve client revoke %[1]s", name)
	}
	key := Key{Name: name, Secret: rand.Text(), Pin: pinOf(certificate.Leaf)}
	stored := storedClient{Version: version, Created: time.Now().UTC(), SHA256: digest([]byte(key.Secret))}
	return key, writeJSON(clientPath(name), stored)
}

// Revoke removes a client. A running broker notices by itself.
func Revoke(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	err := os.Remove(clientPath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no client %s; this lists them: safegh serve client list", name)
	}
	return err
}

// Clients returns them in the order of their names. With an error, it returns those that could be read.
func Clients() ([]Client, error) {
	clients := []Client{}
	files, err := os.ReadDir(clientsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return clients, nil
	}
	for _, file := range files {
		name, isClient := strings.CutSuffix(file.Name(), ".json")
		if !isClient {
			continue
		}
		var stored storedClient
		if readErr := readJSON(clientPath(name), &stored); readErr != nil {
			err = errors.Join(err, readErr)
			continue
		}
		clients = append(clients, Client{Name: name, Created: stored.Created})
	}
	return clients, err
}

// admits reports whether a name and secret are good at this moment.
func admits(name, secret string) bool {
	var stored storedClient
	if checkName(name) != nil || readJSON(clientPath(name), &stored) != nil {
		return false
	}
	return subtle.ConstantTimeCompare([]byte(stored.SHA256), []byte(digest([]byte(secret)))) == 1
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var heading struct{ Version int }
	if err := json.Unmarshal(text, &heading); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	if heading.Version != version {
		return fmt.Errorf("%s has version %d, which this safegh cannot read", path, heading.Version)
	}
	return json.Unmarshal(text, into)
}

func writeJSON(path string, value any) error {
	text, _ := json.MarshalIndent(value, "", "  ") // plain data
	return renameio.WriteFile(path, append(text, '\n'), 0o600, renameio.WithStaticPermissions(0o600))
}
