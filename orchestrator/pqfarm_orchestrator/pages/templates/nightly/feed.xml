<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>pqfarm: nightly consistency</title>
  <id>{{ site }}/nightly</id>
  <link href="{{ site }}/nightly"/>
  <link rel="self" href="{{ site }}/nightly/feed.xml"/>
  <author><name>pqfarm</name></author>
  <updated>{{ reports[0].ended_at.isoformat() if reports else "1970-01-01T00:00:00Z" }}</updated>
  {% for report in reports %}
  <entry>
    <title>{{ report.title }}: {{ report.summary }}</title>
    <id>{{ site }}/nightly/{{ report.id }}</id>
    <link href="{{ site }}/nightly/{{ report.id }}"/>
    <updated>{{ report.ended_at.isoformat() }}</updated>
    <summary>{{ report.changes | map(attribute="change") | join("; ") ~ "." if report.changes else report.without_changes }}</summary>
  </entry>
  {% endfor %}
</feed>
