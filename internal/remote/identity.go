package remote

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"
)

type storedIdentity struct {
	Version int    `json:"version"`
	Key     []byte `json:"key"` // in the form of SEC 1
}

// identity returns the broker's certificate. Clients pin its key, so its names and dates do not matter.
func identity(ctx context.Context) (tls.Certificate, error) {
	key, err := IdentityKey(ctx)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("the broker's identity: %w", err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "safegh serve"}, DNSNames: []string{InfoHost},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// IdentityKey returns the broker's private key. It is made on first use, and never replaced.
func IdentityKey(ctx context.Context) (*ecdsa.PrivateKey, error) {
	held, err := lockBrokerDir(ctx)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	path := filepath.Join(brokerDir(), "identity.json")
	var stored storedIdentity
	if err := readJSON(path, &stored); err == nil {
		return x509.ParseECPrivateKey(stored.Key)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return nil, err
	}
	return key, writeJSON(path, storedIdentity{Version: version, Key: der})
}
