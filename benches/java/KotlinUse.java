import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.jvm.functions.Function1;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.DelayKt;
import kotlinx.coroutines.channels.BufferOverflow;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import kotlinx.serialization.json.Json;
import okhttp3.CacheControl;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okio.Buffer;
import okio.BufferedSink;
import okio.ByteString;
import okio.GzipSink;
import okio.GzipSource;
import okio.Okio;
import okio.Path;
import org.junit.Test;

/** Uses the libraries of `kotlin.py`, in memory alone. */
public class KotlinUse {
    @Test
    public void okio() throws IOException {
        Buffer packed = new Buffer();
        try (BufferedSink sink = Okio.buffer(new GzipSink(packed))) {
            sink.writeUtf8("caf\u00e9 \u20ac\n").writeDecimalLong(-1234).writeByte(' ').writeHexadecimalUnsignedLong(255);
        }
        Buffer plain = new Buffer();
        plain.writeAll(new GzipSource(packed));
        assertEquals("caf\u00e9 \u20ac", plain.readUtf8Line());
        assertEquals(-1234, plain.readDecimalLong());
        assertEquals("IGZm", plain.readByteString().base64());
        assertEquals("ab", ByteString.decodeHex("4142").toAsciiLowercase().utf8());
        assertEquals("/a/c", Path.get("/a/b/../c", true).toString());
    }

    @Test
    public void coroutines() throws InterruptedException {
        Flow<Integer> numbers = FlowKt.distinctUntilChanged(FlowKt.drop(FlowKt.asFlow(new int[] {1, 2, 2, 3}), 1));
        List<Integer> found = new ArrayList<>();
        block(then -> FlowKt.toList(FlowKt.buffer(numbers, 1, BufferOverflow.SUSPEND), found, then));
        block(then -> DelayKt.delay(5, then));
        assertEquals(Arrays.asList(2, 3), found);
    }

    private static void block(Function1<Continuation<Object>, Object> call) throws InterruptedException {
        BuildersKt.<Object>runBlocking(EmptyCoroutineContext.INSTANCE, (scope, then) -> call.invoke(then));
    }

    @Test
    public void json() {
        String text = "{\"a\":[1,true,null,\"x\\n\"],\"b\":{}}";
        assertEquals(text, Json.Default.parseToJsonElement(text).toString());
    }

    @Test
    public void okhttp() {
        assertEquals("https://example.org/c?q=a%20b", HttpUrl.get("HTTPS://example.org:443/a/../c?q=a b").toString());
        assertEquals(60, CacheControl.parse(Headers.of("Cache-Control", "max-age=60, private")).maxAgeSeconds());
        assertEquals("UTF-8", MediaType.get("text/plain; charset=\"utf-8\"").charset().name());
    }
}
