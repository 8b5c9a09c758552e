<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>A sample written for hyperred, not taken from Wikipedia</sitename>
    <case>first-letter</case>
  </siteinfo>
  <page>
    <title>Marie Curie</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>1</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="470" xml:space="preserve">'''Marie Curie''' ({{IPAc-en|ˈ|k|j|ʊər|i}}; 7 November 1867{{snd}}4 July 1934) was a physicist and chemist from Warsaw who spent her working life in Paris. The [[University of Paris]] granted her a [[Doctor of Philosophy|doctorate]] in 1903.&lt;ref&gt;A note that no reader of the introduction sees, 1999.&lt;/ref&gt;

She shared the 1903 [[Nobel Prize in Physics]] with [[Pierre Curie]] and Henri Becquerel. For isolating radium she won the [[Nobel Prize in Chemistry]] in 1911.</text>
    </revision>
  </page>
  <page>
    <title>Pierre Curie</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>2</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="292" xml:space="preserve">'''Pierre Curie''' (15 May 1859 – 19 April 1906) was a French physicist who studied crystals, magnets and radiation. He completed a [[Doctor of Philosophy|doctorate]] at the [[University of Paris]] in 1895. Together with [[Marie Curie]], he was given the [[Nobel Prize in Physics]] in 1903.</text>
    </revision>
  </page>
  <page>
    <title>Albert Einstein</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>3</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="361" xml:space="preserve">{{Short description|Physicist}}
[[File:Einstein.jpg|thumb|Einstein in 1947]]
'''Albert Einstein''' (14 March 1879 – 18 April 1955) was the theoretical physicist behind relativity. While still a patent clerk, he earned a [[PhD]] from the [[University of Zurich]] in 1905. His account of the photoelectric effect brought him the 1921 [[Nobel Prize in Physics]].</text>
    </revision>
  </page>
  <page>
    <title>Niels Bohr</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>4</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="265" xml:space="preserve">'''Niels Bohr''' (7 October 1885 – 18 November 1962) was a Danish physicist who gave the atom its quantum orbits. Bohr finished his [[Doctor of Philosophy|doctorate]] at the [[University of Copenhagen]] in 1911. In 1922 he received the [[Nobel Prize in Physics]].</text>
    </revision>
  </page>
  <page>
    <title>Max Planck</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>5</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="164" xml:space="preserve">'''Max Planck''' (23 April 1858 – 4 October 1947) was a German physicist. The idea that energy comes in quanta earned Planck the 1918 [[Nobel Prize for Physics]].</text>
    </revision>
  </page>
  <page>
    <title>Richard Feynman</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>6</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="283" xml:space="preserve">'''Richard Feynman''' (May 11, 1918 – February 15, 1988) was an American physicist and teacher. He graduated from [[Princeton University]] with a [[PhD]] in 1942. His diagrams tamed quantum electrodynamics, and in 1965 he was one of three winners of the [[Nobel Prize in Physics]].</text>
    </revision>
  </page>
  <page>
    <title>Enrico Fermi</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>7</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="247" xml:space="preserve">'''Enrico Fermi''' ({{IPA|it|enˈriːko ˈfermi}}; 29 September 1901 – 28 November 1954) was an Italian physicist who built the first nuclear reactor. He collected the [[Nobel Prize in Physics]] in 1938, and sailed on from Stockholm to New York.</text>
    </revision>
  </page>
  <page>
    <title>Paul Dirac</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>8</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="252" xml:space="preserve">'''Paul Dirac''' (8 August 1902 – 20 October 1984) was an English physicist who predicted antimatter. He obtained a [[PhD]] from the [[University of Cambridge]] in 1926. Dirac shared the [[Nobel Prize in Physics]] of 1933 with [[Erwin Schrödinger]].</text>
    </revision>
  </page>
  <page>
    <title>Erwin Schrödinger</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>9</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="288" xml:space="preserve">'''Erwin Schrödinger''' (12 August 1887 – 4 January 1961) was an Austrian physicist, remembered for a wave equation and a cat. He took his [[Doctor of Philosophy|doctorate]] at the [[University of Vienna]] in 1910. Along with [[Paul Dirac]], he won the 1933 [[Nobel Prize in Physics]].</text>
    </revision>
  </page>
  <page>
    <title>Dorothy Hodgkin</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>10</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="210" xml:space="preserve">'''Dorothy Hodgkin''' ({{née|Crowfoot}}; 12 May 1910 – 29 July 1994) was an English chemist who mapped penicillin and insulin with X-rays. She was the only winner of the [[Nobel Prize in Chemistry]] in 1964.</text>
    </revision>
  </page>
  <page>
    <title>Linus Pauling</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>11</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="261" xml:space="preserve">'''Linus Pauling''' (February 28, 1901 – August 19, 1994) was an American chemist and campaigner against nuclear tests. He received a [[PhD]] from [[Caltech]] in 1925. Pauling won the [[Nobel Prize in Chemistry]] in 1954 and the [[Nobel Peace Prize]] in 1962.</text>
    </revision>
  </page>
  <page>
    <title>Ernest Rutherford</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>12</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="199" xml:space="preserve">'''Ernest Rutherford''' (30 August 1871 – 19 October 1937) was a physicist from New Zealand who found the atomic nucleus. To his own amusement, he was awarded the 1908 [[Nobel Prize in Chemistry]].</text>
    </revision>
  </page>
  <page>
    <title>Barbara McClintock</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>13</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="286" xml:space="preserve">'''Barbara McClintock''' (June 16, 1902 – September 2, 1992) was an American geneticist who worked on maize. She earned her [[PhD]] at [[Cornell University]] in 1927. Decades after she showed that genes can move, McClintock received the 1983 [[Nobel Prize in Physiology or Medicine]].</text>
    </revision>
  </page>
  <page>
    <title>Francis Crick</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>14</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="201" xml:space="preserve">'''Francis Crick''' (8 June 1916 – 28 July 2004) was an English biologist. For the double helix he shared the 1962 [[Nobel Prize in Physiology or Medicine]] with [[James Watson]] and Maurice Wilkins.</text>
    </revision>
  </page>
  <page>
    <title>James Watson</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>15</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="273" xml:space="preserve">'''James Watson''', an American biologist born on April 6, 1928, helped to work out the structure of DNA. He gained a [[PhD]] from [[Indiana University Bloomington]] in 1950. In 1962, Watson won the [[Nobel Prize in Physiology or Medicine]] together with [[Francis Crick]].</text>
    </revision>
  </page>
  <page>
    <title>Jennifer Doudna</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <id>16</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="248" xml:space="preserve">'''Jennifer Doudna''' (born {{birth date|1964|2|19}}) is an American biochemist. She completed a [[PhD]] at [[Harvard University]] in 1989. Doudna shared the 2020 [[Nobel Prize in Chemistry]] with [[Emmanuelle Charpentier]] for a way to edit genes.</text>
    </revision>
  </page>
  <page>
    <title>Emmanuelle Charpentier</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <id>17</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="238" xml:space="preserve">'''Emmanuelle Charpentier''' (born 11 December 1968) is a French microbiologist. Her study of how bacteria fend off viruses led to CRISPR editing. She was awarded the [[Nobel Prize in Chemistry]] in 2020, jointly with [[Jennifer Doudna]].</text>
    </revision>
  </page>
  <page>
    <title>Toni Morrison</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <id>18</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="173" xml:space="preserve">'''Toni Morrison''' (February 18, 1931 – August 5, 2019) was an American novelist and editor who wrote ''Beloved''. She received the [[Nobel Prize in Literature]] in 1993.</text>
    </revision>
  </page>
  <page>
    <title>Ernest Hemingway</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <id>19</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="193" xml:space="preserve">'''Ernest Hemingway''' (July 21, 1899 – July 2, 1961) was an American writer of spare prose. Two years after ''The Old Man and the Sea'', Hemingway won the 1954 [[Nobel Prize in Literature]].</text>
    </revision>
  </page>
  <page>
    <title>Gabriel García Márquez</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <id>20</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="183" xml:space="preserve">'''Gabriel García Márquez''' (6 March 1927 – 17 April 2014) was a Colombian novelist and reporter. In 1982, he became the first Colombian to win the [[Nobel Prize in Literature]].</text>
    </revision>
  </page>
  <page>
    <title>Wangari Maathai</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <id>21</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="245" xml:space="preserve">'''Wangari Maathai''' (1 April 1940 – 25 September 2011) was a Kenyan scientist whose movement planted millions of trees. She obtained a [[PhD]] from the [[University of Nairobi]] in 1971. Maathai was awarded the [[Nobel Peace Prize]] in 2004.</text>
    </revision>
  </page>
  <page>
    <title>Malala Yousafzai</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <id>22</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="173" xml:space="preserve">'''Malala Yousafzai''' (born 12 July 1997) is a Pakistani campaigner for girls' schooling. At seventeen she shared the 2014 [[Nobel Peace Prize]] with [[Kailash Satyarthi]].</text>
    </revision>
  </page>
  <page>
    <title>Kailash Satyarthi</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <id>23</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="171" xml:space="preserve">'''Kailash Satyarthi''' (born 11 January 1954) is an Indian campaigner against child labour. He received the [[Nobel Peace Prize]] in 2014 along with [[Malala Yousafzai]].</text>
    </revision>
  </page>
  <page>
    <title>Nelson Mandela</title>
    <ns>0</ns>
    <id>24</id>
    <revision>
      <id>24</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="212" xml:space="preserve">'''Nelson Mandela''' (18 July 1918 – 5 December 2013) was the South African leader who spent 27 years in prison for resisting apartheid. Mandela shared the [[Nobel Peace Prize]] with [[F. W. de Klerk]] in 1993.</text>
    </revision>
  </page>
  <page>
    <title>F. W. de Klerk</title>
    <ns>0</ns>
    <id>25</id>
    <revision>
      <id>25</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="212" xml:space="preserve">'''Frederik Willem de Klerk''' (18 March 1936 – 11 November 2021) was a South African politician who negotiated the end of apartheid. He was given the 1993 [[Nobel Peace Prize]] jointly with [[Nelson Mandela]].</text>
    </revision>
  </page>
  <page>
    <title>Barack Obama</title>
    <ns>0</ns>
    <id>26</id>
    <revision>
      <id>26</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="303" xml:space="preserve">{{Infobox officeholder
| name = Barack Obama
| term_start = January 20, 2009
}}
'''Barack Obama''' (born August 4, 1961) is an American lawyer and author. He was the 44th [[President of the United States]] from 2009 to 2017. Within months of taking office, he was awarded the 2009 [[Nobel Peace Prize]].</text>
    </revision>
  </page>
  <page>
    <title>Jimmy Carter</title>
    <ns>0</ns>
    <id>27</id>
    <revision>
      <id>27</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="272" xml:space="preserve">'''James Earl Carter Jr.''' (October 1, 1924 – December 29, 2024) was a naval officer and peanut farmer from Georgia. From 1977 to 1981, Carter served as the 39th [[President of the United States]]. His later work as a mediator won him the [[Nobel Peace Prize]] in 2002.</text>
    </revision>
  </page>
  <page>
    <title>Theodore Roosevelt</title>
    <ns>0</ns>
    <id>28</id>
    <revision>
      <id>28</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="250" xml:space="preserve">'''Theodore Roosevelt''' (October 27, 1858 – January 6, 1919) was an American soldier and naturalist who became the 26th [[President of the United States]] in 1901. He won the 1906 [[Nobel Peace Prize]] for brokering peace between Russia and Japan.</text>
    </revision>
  </page>
  <page>
    <title>Woodrow Wilson</title>
    <ns>0</ns>
    <id>29</id>
    <revision>
      <id>29</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="309" xml:space="preserve">'''Woodrow Wilson''' (December 28, 1856 – February 3, 1924) was an American scholar and politician. He received a [[PhD]] from [[Johns Hopkins University]] in 1886. Wilson was the 28th [[President of the United States]] between 1913 and 1921. The League of Nations earned him the 1919 [[Nobel Peace Prize]].</text>
    </revision>
  </page>
  <page>
    <title>Abraham Lincoln</title>
    <ns>0</ns>
    <id>30</id>
    <revision>
      <id>30</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="182" xml:space="preserve">'''Abraham Lincoln''' (February 12, 1809 – April 15, 1865) was an Illinois lawyer who led the Union as the 16th [[President of the United States]] from March 1861 until April 1865.</text>
    </revision>
  </page>
  <page>
    <title>John F. Kennedy</title>
    <ns>0</ns>
    <id>31</id>
    <revision>
      <id>31</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="225" xml:space="preserve">'''John Fitzgerald Kennedy''' (May 29, 1917 – November 22, 1963) was an American politician from Massachusetts. Kennedy held office as the 35th [[President of the United States]] from January 20, 1961, to November 22, 1963.</text>
    </revision>
  </page>
  <page>
    <title>George Washington</title>
    <ns>0</ns>
    <id>32</id>
    <revision>
      <id>32</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="199" xml:space="preserve">'''George Washington''' (February 22, 1732 – December 14, 1799) was a Virginia planter and general. He was the first [[President of the United States]] from 1789 to 1797, and declined a third term.</text>
    </revision>
  </page>
  <page>
    <title>Winston Churchill</title>
    <ns>0</ns>
    <id>33</id>
    <revision>
      <id>33</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="298" xml:space="preserve">'''Winston Churchill''' (30 November 1874 – 24 January 1965) was a British statesman and historian. He led the country as [[Prime Minister of the United Kingdom]] from 1940 to 1945, and again from 1951 to 1955. For his histories and speeches he received the [[Nobel Prize in Literature]] in 1953.</text>
    </revision>
  </page>
  <page>
    <title>Clement Attlee</title>
    <ns>0</ns>
    <id>34</id>
    <revision>
      <id>34</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="195" xml:space="preserve">'''Clement Attlee''' (3 January 1883 – 8 October 1967) was a Labour politician. As [[Prime Minister of the United Kingdom]] in 1945–51, he oversaw the founding of the National Health Service.</text>
    </revision>
  </page>
  <page>
    <title>Margaret Thatcher</title>
    <ns>0</ns>
    <id>35</id>
    <revision>
      <id>35</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="200" xml:space="preserve">'''Margaret Thatcher''' (13 October 1925 – 8 April 2013) was a chemist, a barrister and a Conservative politician. She was [[Prime Minister of the United Kingdom]] from May 1979 until November 1990.</text>
    </revision>
  </page>
  <page>
    <title>Alan Turing</title>
    <ns>0</ns>
    <id>36</id>
    <revision>
      <id>36</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="184" xml:space="preserve">'''Alan Turing''' (23 June 1912 – 7 June 1954) was an English mathematician and codebreaker. He earned a [[PhD]] at [[Princeton University]] in 1938, and went home as war approached.</text>
    </revision>
  </page>
  <page>
    <title>Donald Knuth</title>
    <ns>0</ns>
    <id>37</id>
    <revision>
      <id>37</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="234" xml:space="preserve">'''Donald Knuth''' ({{respell|kə|NOOTH}}; born January 10, 1938) is an American computer scientist who wrote TeX. In 1963 he was granted a [[PhD]] by the [[California Institute of Technology]]. Knuth won the [[Turing Award]] in 1974.</text>
    </revision>
  </page>
  <page>
    <title>PhD</title>
    <ns>0</ns>
    <id>38</id>
    <redirect title="Doctor of Philosophy" />
    <revision>
      <id>38</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="34" xml:space="preserve">#REDIRECT [[Doctor of Philosophy]]</text>
    </revision>
  </page>
  <page>
    <title>Caltech</title>
    <ns>0</ns>
    <id>39</id>
    <redirect title="California Institute of Technology" />
    <revision>
      <id>39</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="48" xml:space="preserve">#REDIRECT [[California Institute of Technology]]</text>
    </revision>
  </page>
  <page>
    <title>Nobel Prize for Physics</title>
    <ns>0</ns>
    <id>40</id>
    <redirect title="Nobel Prize in Physics" />
    <revision>
      <id>40</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="36" xml:space="preserve">#REDIRECT [[Nobel Prize in Physics]]</text>
    </revision>
  </page>
</mediawiki>
