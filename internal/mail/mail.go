// Package mail sends letters over SMTP, as plain text with an HTML alternative.
package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
	"time"

	gomail "github.com/wneessen/go-mail"

	"dqsweep/internal/letter"
	"dqsweep/internal/secret"
)

// Mailer writes to one list of readers.
type Mailer struct {
	options Options
	dir     string
}

// New returns a Mailer, which reads its password when it needs it. A relative path starts from dir.
func New(options Options, dir string) *Mailer { return &Mailer{options, dir} }

// Fits reports that a mail may have any length.
func (*Mailer) Fits([]letter.Line) bool { return true }

// Send hands a letter to the server.
func (m *Mailer) Send(ctx context.Context, l letter.Letter) error {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := message.From(m.options.From); err != nil {
		return err
	}
	if err := message.To(m.options.To...); err != nil {
		return err
	}
	message.Subject(l.Subject)
	message.SetGenHeader("Auto-Submitted", "auto-generated") // so that nobody's absence note answers it
	message.SetBodyString(gomail.TypeTextPlain, letter.Text(l.Lines)+"\n")
	message.AddAlternativeString(gomail.TypeTextHTML, `<div style="font-family:sans-serif">`+letter.Write(l.Lines, "<br>\n", func(s letter.Span) string {
		if s.Style == letter.Query {
			s.Style = letter.Code // pre would not wrap on a phone
		}
		return s.HTML()
	})+"</div>\n")
	return m.connected(ctx, func(client *gomail.Client) error {
		if err := client.Send(message); !message.IsDelivered() {
			return err
		}
		return nil // whatever went wrong afterwards, sending it again would double it
	})
}

// Probe connects and logs in, and sends nothing.
func (m *Mailer) Probe(ctx context.Context) (string, error) {
	return m.options.Server + " is ready to take mail", m.connected(ctx, func(*gomail.Client) error { return nil })
}

func (m *Mailer) connected(ctx context.Context, work func(*gomail.Client) error) (err error) {
	var password string
	if m.options.User != "" {
		if password, err = m.options.Password.Read(m.dir); err != nil {
			return fmt.Errorf("read the mail password: %w", err)
		}
	}
	client, err := m.client(password)
	if err == nil {
		err = client.DialWithContext(ctx)
	}
	if err == nil {
		defer client.Close()
		err = work(client)
	}
	if err != nil {
		return secret.Scrub(fmt.Errorf("mail through %s: %w", m.options.Server, err), password)
	}
	return nil
}

func (m *Mailer) client(password string) (*gomail.Client, error) {
	host, port, err := m.options.hostPort()
	if err != nil {
		return nil, err
	}
	trust := &tls.Config{ServerName: host, MinVersion: tls.VersionTLS12}
	if path := m.options.CAFile; path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(m.dir, path)
		}
		pem, err := os.ReadFile(path)
		if trust.RootCAs = x509.NewCertPool(); err != nil {
			return nil, err
		} else if !trust.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", path)
		}
	}
	options := []gomail.Option{gomail.WithPort(port), gomail.WithTimeout(20 * time.Second), gomail.WithTLSConfig(trust)}
	switch m.options.Security {
	case "tls":
		options = append(options, gomail.WithSSL())
	case "none":
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if m.options.User != "" {
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover), gomail.WithUsername(m.options.User), gomail.WithPassword(password))
	}
	return gomail.NewClient(host, options...)
}
