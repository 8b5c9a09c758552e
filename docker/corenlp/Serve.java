import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import com.sun.net.httpserver.spi.HttpServerProvider;
import edu.stanford.nlp.pipeline.StanfordCoreNLPServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.util.Arrays;

/**
 * Starts CoreNLP's server on the host given as the first argument. Left alone it listens on every interface, and it
 * has no option to do otherwise, so the JDK's factory of HTTP servers is swapped for one that sets the host.
 */
public class Serve {
    public static void main(String[] arguments) throws Exception {
        String host = arguments[0];
        HttpServerProvider standard = HttpServerProvider.provider();
        Field provider = HttpServerProvider.class.getDeclaredField("provider");
        provider.setAccessible(true);
        provider.set(null, new HttpServerProvider() {
            @Override
            public HttpServer createHttpServer(InetSocketAddress asked, int backlog) throws IOException {
                return standard.createHttpServer(new InetSocketAddress(host, asked.getPort()), backlog);
            }

            @Override
            public HttpsServer createHttpsServer(InetSocketAddress asked, int backlog) throws IOException {
                return standard.createHttpsServer(new InetSocketAddress(host, asked.getPort()), backlog);
            }
        });
        StanfordCoreNLPServer.main(Arrays.copyOfRange(arguments, 1, arguments.length));
    }
}
