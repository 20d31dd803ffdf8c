package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/tunnel"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/repo"
)

// authorityPath is where a client that uses the broker as its HTTPS proxy gets the certificate to trust.
const authorityPath = "/authority.pem"

var _ remote.Hosts = (*Broker)(nil)

// domains are those that the broker answers for, with their subdomains.
func (b *Broker) domains() (domains []string) {
	for _, site := range b.sites {
		for _, address := range []string{"https://" + string(site), site.REST()} {
			if u, err := url.Parse(address); err == nil {
				domains = append(domains, u.Hostname())
			}
		}
		if site == repo.PublicHost {
			domains = append(domains, "githubusercontent.com", "githubcopilot.com")
		}
	}
	return domains
}

// newAuthority uses the broker's identity, so that a client's copy of the certificate outlasts a restart.
func (b *Broker) newAuthority() (*tunnel.Authority, error) {
	key, err := remote.IdentityKey(context.Background())
	if err != nil {
		return nil, err
	}
	return tunnel.LastingAuthority(key, b.domains())
}

// Certificate returns one for host, if that is one of GitHub's.
func (b *Broker) Certificate(host string) (*tls.Certificate, error) {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if !slices.ContainsFunc(b.domains(), func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }) {
		return nil, errors.New("this broker carries nothing to other hosts")
	}
	authority, err := b.authority()
	if err != nil {
		return nil, err
	}
	return authority.CertificateFor(host)
}

func (b *Broker) serveAuthority(w http.ResponseWriter) {
	authority, err := b.authority()
	if err != nil {
		http.Error(w, "safegh: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/x-pem-file")
	_, _ = w.Write(authority.PEM()) // the client may be gone
}
