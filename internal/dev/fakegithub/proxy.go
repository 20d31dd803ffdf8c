package fakegithub

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// A Proxy is an HTTPS proxy on loopback behind which every host is the fake GitHub.
type Proxy struct {
	URL string // for HTTPS_PROXY
	// CAFile is for SSL_CERT_FILE and its like. It vouches for the hosts that the server answers for, and example.com.
	CAFile string
	// TLS is the configuration with which it serves them.
	TLS *tls.Config
}

// StartProxy starts one, which ends with the server.
func (s *Server) StartProxy() (*Proxy, error) {
	p := &Proxy{CAFile: filepath.Join(filepath.Dir(s.socket), "authority.pem")}
	if err := p.makeCertificate(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p.URL = "http://" + listener.Addr().String()
	go func() { _ = s.http.Serve(tls.NewListener(connectListener{listener}, p.TLS)) }() // Close ends it
	return p, nil
}

func (p *Proxy) makeCertificate() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "the fake GitHub"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		DNSNames: []string{storageHost, "example.com"},
	}
	for _, host := range []string{Host, TenantHost, EnterpriseHost} {
		template.DNSNames = append(template.DNSNames, host, "*."+host)
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	p.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
	return os.WriteFile(p.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o644)
}

// A connectListener answers each connection's CONNECT, whatever host it names.
type connectListener struct{ net.Listener }

func (l connectListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		// A client sends nothing more until it is answered, so the reader holds nothing back.
		_ = conn.SetReadDeadline(time.Now().Add(5 * time.Second))
		req, err := http.ReadRequest(bufio.NewReader(conn))
		if err == nil && req.Method == http.MethodConnect {
			_ = conn.SetReadDeadline(time.Time{})
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
			return conn, nil
		}
		_ = conn.Close()
	}
}
