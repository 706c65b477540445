package dev.suitescope.maven;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * The XML reports of one execution of Surefire or Failsafe. They are read as it ends, since the next execution may write
 * over them, and only those that it wrote, since an earlier build may have left others.
 */
final class Results {
    private final Note note;
    /** Null if the build writes no reports. */
    private final File folder;
    private final Map<File, FileTime> before;

    /** Must be made before the execution begins. */
    Results(Note note, File folder) throws IOException {
        this.note = note;
        this.folder = folder;
        before = reports();
    }

    /** Has a {@code result} for each test case, or says why the results are {@code unchecked}. */
    Note read() throws IOException {
        if (folder == null) {
            return note.add("unchecked", "the build turns its XML reports off");
        }
        for (Map.Entry<File, FileTime> report : new TreeMap<>(reports()).entrySet()) {
            if (!report.getValue().equals(before.get(report.getKey()))) {
                try (InputStream in = Files.newInputStream(report.getKey().toPath())) {
                    readReport(in);
                } catch (XMLStreamException malformed) {
                    note.add("unchecked", report.getKey() + " is not well-formed XML");
                }
            }
        }
        return note;
    }

    private Map<File, FileTime> reports() throws IOException {
        Map<File, FileTime> reports = new HashMap<>();
        File[] files = folder == null ? null : folder.listFiles((parent, name) -> name.matches("TEST-.*\\.xml"));
        for (File file : files == null ? new File[0] : files) {
            reports.put(file, Files.getLastModifiedTime(file.toPath()));
        }
        return reports;
    }

    private void readReport(InputStream in) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newInstance();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader xml = factory.createXMLStreamReader(in);
        String suite = "";
        while (xml.hasNext()) {
            if (xml.next() == XMLStreamConstants.START_ELEMENT) {
                if (xml.getLocalName().equals("testsuite")) {
                    suite = className(xml, "name");
                } else if (xml.getLocalName().equals("testcase")) {
                    readCase(xml, suite);
                }
            }
        }
    }

    /** The attempts that a rerun made good are {@code flakyFailure}s, and so do not count. */
    private void readCase(XMLStreamReader xml, String suite) throws XMLStreamException {
        String type = className(xml, "classname");
        String name = attribute(xml, "name");
        String status = "passed";
        String thrown = "";
        String message = "";
        while (xml.next() != XMLStreamConstants.END_ELEMENT || !xml.getLocalName().equals("testcase")) {
            String element = xml.isStartElement() ? xml.getLocalName() : "";
            if (element.equals("failure") || element.equals("error")) {
                status = "failed";
                thrown = attribute(xml, "type");
                message = attribute(xml, "message");
            } else if (element.equals("skipped") && status.equals("passed")) {
                status = "skipped";
            }
        }
        note.add("result", String.join("\t", status, suite, type, name, thrown, message));
    }

    /** Without the execution's {@code reportNameSuffix}, which follows in brackets. */
    private static String className(XMLStreamReader xml, String attribute) {
        return attribute(xml, attribute).replaceFirst("\\(.*\\)$", "");
    }

    private static String attribute(XMLStreamReader xml, String name) {
        String value = xml.getAttributeValue(null, name);
        return value == null ? "" : value.replace('\t', ' ');
    }
}
