package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.Test;

/** Each way to a file comes down to another of the JDK's natives. */
public class FilesTest {
    @Test
    public void streams() throws IOException {
        try (InputStream in = new FileInputStream("data/streamed.txt")) {
            assertEquals('t', in.read());
        }
    }

    @Test
    public void readsWhole() throws IOException {
        assertEquals('t', Files.readAllBytes(Paths.get("data/whole.txt"))[0]);
    }

    @Test
    public void readsWhatStays() throws IOException {
        assertEquals('t', Files.readAllBytes(Paths.get("shelf/tea.txt"))[0]);
    }

    @Test
    public void listsWithIo() {
        assertEquals(1, new File("shelf").list().length);
    }

    @Test
    public void listsWithNio() throws IOException {
        assertEquals(1, Files.list(Paths.get("shelf")).count());
    }

    @Test
    public void looksWithIo() {
        assertFalse(new File("data/optional.txt").exists());
    }

    @Test
    public void looksWithNio() {
        assertFalse(Files.exists(Paths.get("data/optional.txt")));
    }
}
